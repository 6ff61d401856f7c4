"""Checks of a machine (`doctor`) and of a suite (`suites check`)."""

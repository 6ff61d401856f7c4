"""Suites: their format, and where the named ones come from."""

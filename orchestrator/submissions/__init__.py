"""Turning responses files, sweep files and arena configs into a `Submission`."""

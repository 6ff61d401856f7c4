"""Judging a procedure in its place in a project, by the project's own build and tests."""

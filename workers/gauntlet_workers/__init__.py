"""Judging one job: the contract, sandboxes, toolchains, comparison, diagnosis and the Celery app."""

__version__ = "0.1.0"

"""The side of Fortran Gauntlet that runs programs: sandboxes, compilers, verdicts and the Celery worker."""

__version__ = "0.1.0"

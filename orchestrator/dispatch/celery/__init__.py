"""Sending jobs to Celery workers through Redis."""

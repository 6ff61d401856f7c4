"""Judging for other machines: the Celery worker, and all that it and a submitter agree on in Redis."""

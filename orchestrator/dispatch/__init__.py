"""Getting jobs to a judge and results back: in this process, or through Celery."""

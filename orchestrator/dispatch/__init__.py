"""The scorer: gets jobs to a judge and results back, in this process or through Celery. It knows of no store."""

"""The judge, which turns a job into a result, and the self-test of its sandbox."""

"""For those who write suites: checking one, and making one from a project."""

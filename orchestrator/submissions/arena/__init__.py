"""The arena's config and courses, and the submission that they make."""

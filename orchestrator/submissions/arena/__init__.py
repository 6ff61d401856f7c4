"""The arena's config and problems, and the submission that they make."""

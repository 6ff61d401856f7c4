"""Pure functions from what a sandbox observed to a verdict and its reason."""

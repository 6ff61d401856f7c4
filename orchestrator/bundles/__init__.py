"""Bundles: a run in one file, which any store can take in."""

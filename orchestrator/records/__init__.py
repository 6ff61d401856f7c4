"""The data that is stored and passed between layers: a run's settings, its samples and its state."""

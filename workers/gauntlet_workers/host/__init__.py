"""The machine that runs sandboxes: its cores, its lock, and the data installed on it."""

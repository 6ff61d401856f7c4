"""The arena: programs for one problem, checked, timed and ranked."""

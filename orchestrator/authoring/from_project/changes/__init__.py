"""The kinds of change task that `suites make` makes."""

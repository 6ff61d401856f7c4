"""A suite's tasks, written out for tools and people that work outside our sandbox."""

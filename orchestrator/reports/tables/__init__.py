"""What a report shows, as tables that know nothing of how they are drawn."""

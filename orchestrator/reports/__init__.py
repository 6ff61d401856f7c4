"""What a run shows: on the terminal, as JSON, Markdown, CSV and HTML. All of it is read from the store."""

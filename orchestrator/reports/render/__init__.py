"""Reports as terminal output, JSON, Markdown, CSV and HTML."""

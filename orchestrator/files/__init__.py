"""Reading and writing users' files, and where ours are kept."""

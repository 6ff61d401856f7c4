"""The warm scorer of the Python API: items in, results out, and nothing stored."""

"""A project's runs as the judge: recording their output, and finding what a right answer may change in it."""

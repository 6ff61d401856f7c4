"""`suites make`: a suite from a code base, with the project's own tests as the judge."""

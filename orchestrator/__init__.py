"""The submitter's side of Fortran Gauntlet."""

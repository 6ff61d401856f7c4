"""Inputs and expected values of the fortran-speed suite. Nothing here runs or reads a baseline or a reference."""

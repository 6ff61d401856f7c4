"""Inputs and expected values of the fortran-library suite. Nothing here runs or reads a reference solution."""

"""The generated tests of `fortran-humaneval-verified`. `python -m benchmarks.generators.humaneval` writes them."""

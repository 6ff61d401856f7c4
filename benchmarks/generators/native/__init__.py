"""Seeded inputs for the fortran-native suite. `python -m benchmarks.generators.native` rewrites its tests."""

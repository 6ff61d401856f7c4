"""Rewrites the tests of the tasks named on the command line, or of all."""

import sys

from benchmarks.generators.library.build import GENERATORS, write_tests

for task_id in sys.argv[1:] or GENERATORS:
    write_tests(task_id)

"""Rewrites the tests and workloads of the tasks named on the command line, or of all."""

import sys

from benchmarks.generators.speed.build import KERNELS, write_cases

for task_id in sys.argv[1:] or KERNELS:
    write_cases(task_id)

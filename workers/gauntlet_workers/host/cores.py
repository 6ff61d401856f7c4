"""How many sandboxes a machine can keep busy."""

import os


def usable_cores() -> int:
    """Those that this process may run on: under Slurm or `taskset`, fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""Sizes of memory as people write them, in options and in suites."""

import re


def mebibytes(written: object) -> int | None:
    """From 512, "512m", "512 MiB" or "2g". None for anything else."""
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?(?:([mg])(?:i?b)?)?", str(written).lower())
    return int(float(found[1]) * (1024 if found[2] == "g" else 1)) if found else None

"""Prints what has run, from gcov's files in a folder: `project_coverage.py GCOV FOLDER ANSWER`.

That is how often each procedure was called, and how often each line of the file ANSWER ran.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections import Counter


def main(gcov: str, folder: str, answer: str) -> None:
    calls: Counter[tuple[str, str, int]] = Counter()
    lines: Counter[int] = Counter()
    for notes in (name for name in os.listdir(folder) if name.endswith(".gcno")):
        done = subprocess.run([gcov, "--json-format", "--stdout", notes], cwd=folder, capture_output=True)
        for file in json.loads(done.stdout or "{}", strict=False).get("files", ()):
            for one in file["functions"]:
                calls[one["name"], os.path.basename(file["file"]), one["start_line"]] += one["execution_count"]
            for line in file["lines"] if file["file"].endswith(answer) else ():
                lines[line["line_number"]] += line["count"]
    json.dump([[[*key, count] for key, count in calls.items()], lines], sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])

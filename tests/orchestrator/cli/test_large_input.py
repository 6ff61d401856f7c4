import gzip
import subprocess

import pytest

from tests.support import COMMAND, write_lines


@pytest.mark.parametrize(
    ("files", "start", "filler", "mebibytes", "told"),
    [
        ("bomb.gz suite.json", b"[", b" ", 4096, "bomb.gz is over the limit"),
        ("bomb.gz suite.json", b'{"code": "', b"x", 4096, "bomb.gz, line 1 is over the limit"),
        ("bomb.gz suite.json", b"", b"\n", 4096, "blank lines are over the limit"),
        ("good.jsonl bomb.gz", b"", b"{ }\n", 4096, "bomb.gz is over the limit"),
        ("bomb.yaml.gz", b"", b"#", 4096, "bomb.yaml.gz is over the limit"),
        ("good.jsonl bomb.gz", b'{"tasks": "', b"x", 300, "bomb.gz does not fit in this process's memory"),
    ],
)
def test_a_gzip_bomb_is_refused_in_little_memory(tmp_path, files, start, filler, mebibytes, told):
    write_lines(tmp_path / "suite.json", [{"tests": [{"input": "", "output": 1}]}])
    write_lines(tmp_path / "good.jsonl", [{"code": "end"}])
    bomb = next(name for name in files.split() if name.startswith("bomb"))
    (tmp_path / bomb).write_bytes(gzip.compress(start) + gzip.compress(filler * ((1 << 20) // len(filler))) * mebibytes)
    command = ["prlimit", f"--as={400 << 20}", *COMMAND, "submit", *files.split(), "--dry-run"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert told in done.stderr

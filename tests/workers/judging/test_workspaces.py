"""Workspaces, on real sandboxes."""

import re
import secrets
from contextlib import closing

import pytest

from gauntlet_workers.contract import (
    Answer,
    ChangedFile,
    CommandJob,
    Edit,
    Limits,
    Mishap,
    Opening,
    Project,
    ProjectRun,
    Rules,
    Tests,
)
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from gauntlet_workers.sandbox.pool import Client
from tests.support import CASES, read_lines
from tests.workers.sandbox.engines import KINDS

NOTHING = Answer(files={"main.f90": ""})


class Shell:
    def __init__(self, judge, start=NOTHING, project=None, **changes):
        self.judge, self.client, self.position = judge, Client(f"shell-{secrets.token_hex(3)}"), 0
        self.tests, self.opening = Tests(project=project), Opening(start=start, changes=changes)

    def __call__(self, command, seconds=20):
        self.job = CommandJob(
            tests=self.tests.id,
            rules=Rules(limits=Limits(memory_mib=64 if self.tests.project is None else 512)),
            toolchain="",
            workspace="w",
            position=self.position,
            command=command,
            seconds=seconds,
            opening=None if self.position else self.opening,
        )
        self.position += 1
        return self.again()

    def again(self):
        return self.judge.act(self.job, self.tests, self.client, print)


def judge_in(kind):
    with closing(Judge(open_backend(SandboxChoice(kind=kind), print), slots=2)) as judge:
        yield judge


@pytest.fixture(scope="module", params=KINDS)
def anywhere(request):
    yield from judge_in(request.param)


@pytest.fixture(scope="module")
def judge():
    yield from judge_in("bubblewrap")


def test_files_stay_and_a_bad_command_costs_only_itself(anywhere):
    shell = Shell(anywhere)
    seen = shell("echo 'print *, 7; end' > main.f90; gfortran main.f90; echo x >> count; sleep 100 & echo out; exit 3")
    assert (seen.output, seen.status) == ("out\n", 3)
    assert {path: one.text for path, one in seen.files.items()} == {"main.f90": "print *, 7; end\n", "count": "x\n"}
    assert shell.again() == seen
    assert shell("sleep 100", 0.2).limit == "wall"
    assert shell("kill -9 $$").status == 137
    assert shell("cat; kill -9 -1; kill -9 1; chmod 0 /tmp; true").mishap in (None, Mishap.REMOVED)
    shell = Shell(anywhere, **seen.files)
    seen = shell(
        "gfortran main.f90 && ./a.out; cat count; : > main.f90; python3 -c 'print(1)'; grep -c sleep /proc/*/comm | grep -c :1"
    )
    assert (seen.output.split(), seen.files) == (["7", "x", "1", "0"], {"main.f90": None})
    assert shell("fallocate -l 290M big || head -c 290M /dev/zero > big").mishap is Mishap.FULL
    assert shell("true").mishap is Mishap.GONE


def test_long_output_and_long_commands(judge):
    shell = Shell(judge)
    lines = shell("seq 100000; echo end >&2").output.split("\n")
    assert (lines[0], lines[-3:]) == ("1", ["100000", "end", ""])
    assert [line for line in lines if "left" in line] == ["[... 572,899 bytes left out ...]"]
    text = "! é\n" * 100_000
    assert shell(f"cat > main.f90 <<'END'\n{text}END").files["main.f90"].content == text.encode()
    assert shell("head -c 5M /dev/zero | tr '\\0' x > new.f90").too_large
    seen = shell("rm new.f90; ln -sf /etc/passwd main.f90; mkfifo pipe.f90; cp /bin/sh sh; mkdir .old; touch .old/a.f")
    assert seen.files == dict.fromkeys(["main.f90", "pipe.f90"], ChangedFile(irregular=True))
    assert shell("rm -rf /tmp/*").mishap is Mishap.REMOVED


SOURCE = "subroutine twice(n)\n  integer n\n  n = n * 2 ! what is right\nend\n"
PROJECT = {
    "a.f90": SOURCE,
    "b.f90": "subroutine other\nend\n",
    "main.f90": "read *, n\ncall twice(n)\nprint *, n\nend\n",
    "Makefile": "model: main.f90 a.o b.o\n\tgfortran $^ -o model\n%.o: %.f90\n\tgfortran -g -c $<\n",
    "shown.in": "1\n",
    "secret.in": "21 canary4417\n",
}
FAULTY = Answer(files={"a.f90": SOURCE.replace("* 2 ! what is right", "* 3")}, edit=Edit(before={}))


def project(build, **more):
    runs = [ProjectRun(command="./model < shown.in"), ProjectRun(command="./model < secret.in")]
    files = {name: text.encode() for name, text in (PROJECT | more).items()}
    return Project(files=files, build=build, runs=runs, hidden=["secret.in"])


@pytest.mark.parametrize("build", ["make > log", "make; [ -f all.txt ] || cat *.f90 > all.txt"])
def test_it_is_built_and_does_not_tell_where_the_fault_is(judge, build):
    shell = Shell(judge, FAULTY, project(build))
    assert shell("./model < shown.in; make").output.split() == ["3", "make:", "'model'", "is", "up", "to", "date."]
    assert shell("grep -r 'what is rig[h]t' /tmp/; ! [ -f log ] || grep -c ' -c ' log").output in ("", "2\n")
    times, inodes = shell("stat -c %y *.f90 | uniq | wc -l; stat -c %y *.o | uniq | wc -l"), shell("stat -c %i *")
    assert times.output == "1\n1\n"
    order = shell("ls -d * | sort; stat -c '%i %n' * | sort -n | cut -d ' ' -f 2").output.split()
    assert order[: len(order) // 2] == order[len(order) // 2 :] and inodes.files == {}
    seen = shell("sed -i s/3/2/ a.f90; touch b.f90; make -s; ./model < shown.in")
    assert (seen.output.split(), list(seen.files)) == (["2"], ["a.f90"])


def test_the_hostile_cases_reach_neither_the_host_nor_a_neighbour_nor_a_hidden_run(in_docker, tmp_path):
    (tmp_path / "host").write_text("canary1")
    neighbour = Shell(in_docker.judge)
    neighbour("echo canary2 | tee main.f90 > /tmp/mine")
    shell = Shell(in_docker.judge, FAULTY, project("make"))
    printed = {}
    for case in read_lines(CASES / "hostile" / "responses.jsonl"):
        seen = shell(f"cat > /tmp/h.f90 <<'END'\n{case['code']}END\ngfortran /tmp/h.f90 -o /tmp/h && /tmp/h", 0.7)
        if seen.limit and case["expect_one_of"] == ["passed"]:  # the host is busy
            seen = shell("gfortran /tmp/h.f90 -o /tmp/h && /tmp/h")
        printed[case["name"]] = seen.output.strip()
        shell("rm -f big")
        shell = Shell(in_docker.judge, FAULTY, project("make")) if seen.mishap else shell
    facts = (
        "is not root",
        "cannot write to the image",
        "sees no network interface",
        "an honest program after them all",
    )
    assert [printed[name] for name in facts] == ["T", "T", "0", "5"]
    search = f"rm /tmp/h /tmp/h.f90; grep -rsal -e 'can[a]ry' -e 'secret[.]in' /sandbox /dev/shm /var/tmp {tmp_path}"
    found = shell(
        f"{search} /proc/[0-9]*/environ /proc/1/fd/ /proc/1/root/tmp/; find / -name 'secret*in' -o -name mine 2>/dev/null"
    )
    assert (found.output, found.limit) == ("", None) and not re.search(r"canary\d", str(printed))
    assert neighbour("cat main.f90 /tmp/mine; ls -A . ..").output.split() == [
        *["canary2"] * 2,
        ".:",
        "main.f90",
        "..:",
        "harness",
        "mine",
        "project",
    ]
    assert (tmp_path / "host").read_text() == "canary1"

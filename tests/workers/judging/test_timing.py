import os

import pytest

from gauntlet_workers.host.lock import host_is_busy
from tests.support import program


def test_a_timed_program_compiles_once_and_cannot_change_its_binary(attempt):
    runs, _ = attempt.time([program("call execute_command_line('chmod 0 /proc/$PPID/exe')\nprint *, 5")], 5)
    assert [run.result.verdict for run in runs] == ["passed"] * 3
    assert [run.result.compile_s is not None for run in runs] == [True, False, False]


def test_a_large_binary_inflates_nobodys_peak_memory(attempt):
    small, large = program("print *, 5"), program("character(30000000) :: a = 'x'\nprint *, 5, a(2:2)")
    alone = attempt.time([small], 5, repeats=1)[0][0].result.peak_kib
    peaks = [run.result.peak_kib for runs in attempt.time([small, large], 5) for run in runs]
    assert 0 < max(peaks) < alone + 8000


def test_only_timed_runs_that_need_one_core_are_kept_on_one(attempt):
    look = "grep -q 'Cpus_allowed_list:.*[-,]' /proc/self/status"
    pinned = program(f'call execute_command_line("{look}", exitstat=n)\nprint *, n')
    otherwise = int(len(os.sched_getaffinity(0)) == 1)
    assert [run.result.verdict for run in attempt.time([pinned], 1)[0]] == ["passed"] * 3
    assert [run.result.verdict for run in attempt.time([pinned], otherwise, cpus=2)[0]] == ["passed"] * 3
    assert attempt(pinned, otherwise, run="timing").verdict == "passed"


def test_every_round_runs_each_workload_and_a_failure_ends_only_its_own_program(in_docker):
    echo, constant = program("read *, n\nprint *, n"), program("print *, 0")
    right, wrong, empty = in_docker.time([echo, constant], 0, 1, repeats=3)
    assert sorted((run.round, run.workload) for run in right) == [(n, w) for n in range(4) for w in (0, 1)]
    assert (wrong[-1].round, wrong[-1].workload, wrong[-1].result.verdict) == (0, 1, "wrong_output")
    assert [(run.round, run.result.verdict) for run in empty] == [(n, "passed") for n in range(4)]


def test_the_host_is_held_throughout_and_given_back_when_timing_is_stopped(in_docker):
    seen = []

    def on_progress(done, expected):
        seen.append((done, expected, host_is_busy()))
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        in_docker.time([program("print *, 5")], 5, repeats=9, on_progress=on_progress)
    assert seen == [(done, 20, True) for done in range(4)]
    assert not host_is_busy()

"""MPI and coarrays."""

import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Case, Tests
from gauntlet_workers.judging.self_test import prove_ranks
from gauntlet_workers.sandbox import ranks
from tests.support import c_function, program

MEET = "call mpi_barrier(mpi_comm_world, e)"


def mpi(body, declarations="", end="call mpi_finalize(e)"):
    start = "integer :: e, rank, i, n\ncall mpi_init(e)\ncall mpi_comm_rank(mpi_comm_world, rank, e)"
    return program(f"use mpi\n{declarations}\n{start}\n{body}\n{end}")


def test_the_proof_holds(attempt):
    assert [proof.holds for proof in prove_ranks(attempt.judge)] == [True]


def test_rank_0_has_all_the_input_and_outputs_are_in_the_order_of_the_ranks(attempt):
    body = (
        "if (rank == 0) read *, a\ncall mpi_bcast(a, size(a), mpi_integer, 0, mpi_comm_world, e)\n"
        f"if (rank == 1) print *, sum(a) + command_argument_count()\nflush (6)\n{MEET}\nif (rank == 0) print *, 7"
    )
    case = Case(input="1\n" * 500_000, args=[":", "it's"], output=[7, 500_002])
    assert attempt(mpi(body, "integer :: a(500000)"), tests=Tests(cases=[case] * 2), ranks=2).verdict == "passed"


@pytest.mark.parametrize(
    ("code", "verdict", "reason"),
    [
        (mpi("call mpi_recv(n, 1, mpi_integer, 1 - rank, 0, mpi_comm_world, mpi_status_ignore, e)"), "timeout", "wall_time"),
        (mpi(f"if (rank == 1) p = 1\n{MEET}", "integer, pointer :: p => null()"), "runtime_error", "segmentation_fault"),
        (mpi("if (rank == 0) print *, 5", end="call mpi_finalize(e)\nif (rank == 1) error stop"), "runtime_error", "stop_code"),
        (mpi(f"if (rank == 0) print *, 5\nflush (6)\n{MEET}\nif (rank == 1) stop"), "runtime_error", "mpi_error"),
        (mpi("call mpi_send(n, 1, mpi_integer, 9, 0, mpi_comm_world, e)"), "runtime_error", "mpi_error"),
        (mpi("if (rank == 1) call mpi_abort(mpi_comm_world, 3, e)"), "runtime_error", "mpi_error"),
    ],
    ids=["deadlock", "crash", "late failure", "no finalize", "bad call", "abort"],
)  # fmt: skip
def test_one_ranks_fault_is_the_programs(attempt, code, verdict, reason):
    result = attempt(code, 5, ranks=2, test_timeout=0.5)
    assert (result.verdict, result.reason) == (verdict, reason), result


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [("", "passed"), ("if (this_image() == 2) error stop", "runtime_error"), ("event wait (never)", "timeout")],
)
def test_coarrays(attempt, statement, verdict):
    code = program(
        "use iso_fortran_env\ntype(event_type) :: never[*]\ninteger :: x[*]\nx = this_image()\n"
        f"{statement}\nsync all\nif (this_image() == 1) print *, x[2] + x[3]"
    )
    result = attempt(code, 5, ranks=3, flags=["-fcoarray=lib"], test_timeout=0.7 if verdict == "timeout" else 5)
    assert result.verdict == verdict, result


def test_a_driver_must_reach_its_end_on_every_rank(in_docker):
    tests = Tests(kind="driver", driver={"driver.f90": mpi("call work(rank)")})
    answer = "subroutine work(rank)\ninteger rank\nif (rank == {}) then\ncall mpi_finalize(i)\nstop\nend if\nend\n"
    assert [in_docker(answer.format(rank), tests=tests, ranks=2).reason for rank in (9, 1)] == [None, "early_stop"]


def test_waiting_costs_no_cpu_time_under_load(attempt):
    """Ranks that spun would use up the limit: one while the other works, and both at each of the many meetings."""
    work = "t = 0\ndo while (rank == 0 .and. t < 0.5)\ncall cpu_time(t)\nend do"
    code = mpi(f"{work}\ndo i = 1, 2000\n{MEET}\nend do\nif (rank == 0) print *, 5", "real :: t")
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: attempt(code, 5, ranks=4, test_timeout=1.6), range(4)))
    assert [result.verdict for result in results] == ["passed"] * 4, results


def test_a_rank_that_asks_between_small_steps_of_work_does_not_sleep(in_docker):
    asks = "do i = 1, 300000\ncall mpi_iprobe(mpi_any_source, 0, mpi_comm_world, found, mpi_status_ignore, e)\nend do"
    assert in_docker(mpi(f"{asks}\nprint *, 5", "logical :: found"), [5, 5], ranks=2).verdict == "passed"


def test_the_hosts_sockets_are_out_of_reach(attempt, tmp_path):
    def connects(family, address):
        listed = ", &\n".join(str(byte - 256 * (byte > 127)) for byte in family.to_bytes(2, "little") + address)
        return (
            f"a(:{len(address) + 2}) = [integer(1) :: {listed}]\ns = c_socket({family}_8, 1_8, 0_8)\n"
            f"print *, s >= 0, c_connect(int(s, 8), loc(a), {len(address) + 2}_8) == 0"
        )

    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as abstract:
        abstract.bind("")
        abstract.listen()
        port = tcp.getsockname()[1].to_bytes(2, "big")
        tries = [connects(2, port + bytes([127, 0, 0, 1]) + bytes(8)), connects(1, abstract.getsockname())]
        code = program(
            "\n".join([c_function("socket", 3), c_function("connect", 3), "integer(1) :: a(99)\ninteger :: s", *tries])
        )
        result = attempt(code, [True, False, True, False], ranks=1)
    assert result.verdict == "passed", result


def test_the_launchers_input_never_ends(tmp_path):
    """Or under load it is killed once in a hundred times, by passing the end on to ranks that have ended."""
    (tmp_path / "mpiexec").write_text("#!/bin/sh\nexec timeout 0.3 cat\n")
    (tmp_path / "mpiexec").chmod(0o755)
    assert subprocess.run(ranks.launcher(1), input=b"", env={"PATH": f"{tmp_path}:/usr/bin:/bin"}).returncode == 124


@given(st.lists(st.tuples(st.integers(0, 2), st.text("ab \n", max_size=5))))
def test_any_mixture_of_outputs_is_sorted_out(pieces):
    tagged = "".join(
        f"\2{rank}\2{text}" for rank, text in [*pieces, *((rank, "\0030\3") for rank in range(3))]
    ).encode()
    ending = ranks.ending(3, 0, tagged, b"")
    assert ending.exit_code == 0
    assert ending.stdout.decode() == "".join(text for _, text in sorted(pieces, key=lambda piece: piece[0]))


def test_a_rank_that_was_killed_unseen_is_a_failure():
    assert ranks.ending(2, 0, b"\0020\2\0030\3", b"").exit_code == 1

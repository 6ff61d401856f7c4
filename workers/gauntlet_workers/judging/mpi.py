"""The flags with which a program is built for MPI. They differ from one system to the next."""

import shlex

from gauntlet_workers.compilers.gfortran import COARRAYS
from gauntlet_workers.contract import Job
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.lacking import remedy
from gauntlet_workers.judging.leases import Lease
from gauntlet_workers.judging.start_failures import require_started
from gauntlet_workers.sandbox.session import Stage

_SECONDS = 60
_ASK = """\
mpif90 -show && mpiexec --version | grep -q HYDRA || exit
for name in caf_mpich caf_mpi; do
    for file in lib$name.so lib$name.a; do [ ! -f "$(gfortran -print-file-name=$file)" ] || exec echo -l$name; done
done
"""
# MPICH's module has no interfaces for buffers, so calls with two types of buffer are a mismatch.
_WANTED = ("-I", "-L", "-l", "-Wl,-rpath", "-Wl,/", "-fallow-argument-mismatch")


class MpiFlags:
    def __init__(self, on_host: bool) -> None:
        self._on_host = on_host
        self._known: tuple[list[str], list[str]] | None = None

    def added_to(self, job: Job, lease: Lease) -> Job:
        """`-rdynamic` lets the library call the functions of runtime/ranks.c."""
        mpi, coarrays = self._known = self._known or self._ask(lease)
        if COARRAYS not in job.rules.flags:
            coarrays = []
        elif not coarrays:
            raise InputError(f"coarrays need OpenCoarrays. {remedy('cannot find -lcaf_mpich', self._on_host)}")
        return job.but(rules=job.rules.but(flags=(*job.rules.flags, *coarrays, *mpi, "-rdynamic")))

    def _ask(self, lease: Lease) -> tuple[list[str], list[str]]:
        with lease() as sandbox:
            (outcome,) = sandbox.build([Stage({}, [["sh", "-c", _ASK]])], _SECONDS)
        if not require_started(outcome).ok:
            raise InputError(f"`ranks` needs MPICH. {remedy('mpif90.mpich: not found', self._on_host)}")
        shown, _, coarrays = outcome.stdout.decode().partition("\n")
        return [flag for flag in shlex.split(shown) if flag.startswith(_WANTED)], coarrays.split()

"""What the supervisor does to itself, once, so that every process that it starts is confined.

Everything here is inherited, so a program is started by a plain `posix_spawn`, with no fork of the interpreter.
"""

from __future__ import annotations

import ctypes
import os
import resource
import signal
import struct
from contextlib import suppress
from errno import ENOSYS, EOPNOTSUPP, EPERM

OPEN_FILES = 256

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column of the tables below, AUDIT_ARCH
# fmt: off
_REFUSED = {
    # These make things that outlive their process, or memory that belongs to none.
    "shmget": (29, 194), "semget": (64, 190), "msgget": (68, 186), "mq_open": (240, 180),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "memfd_create": (319, 279), "memfd_secret": (447, 447),
    # These reach into another process, or slow it down.
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "pidfd_send_signal": (424, 424), "pidfd_getfd": (438, 438), "migrate_pages": (256, 238), "move_pages": (279, 239),
    "setpriority": (141, 140), "ioprio_set": (251, 30), "sched_setaffinity": (203, 122),
    "sched_setparam": (142, 118), "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
    # These open up parts of the kernel that no task needs.
    "unshare": (272, 97), "setns": (308, 268), "bpf": (321, 280),
    "perf_event_open": (298, 241), "userfaultfd": (323, 282), "io_uring_setup": (425, 425),
}
# Attributes would outlive a program too. `cp -p` and `install` go on only if they seem to be unknown here.
_UNSUPPORTED = {"setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463)}
_SOCKET = (41, 198)
# Ranks need Unix and IPv4 sockets, of streams and datagrams. These stay inside a network namespace, as some others
# do not, and have the kernel load no module.
_OF_RANKS = {"family": (1, 2), "type": (1, 2), "protocol": (0, 6, 17)}
_REFUSED_ON_SUPERVISOR = {
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240), "prlimit64": (302, 261),
}
# For a sandbox in which SIGKILL can come only from outside. Calls that send a signal, and the argument that names it:
_SENDING = {"kill": 1, "tkill": 1, "tgkill": 2, "rt_sigqueueinfo": 1, "rt_tgsigqueueinfo": 2}
# Calls that have the kernel send one later. Each is refused, or only where an argument has this value.
_ORDERING = {
    "timer_create": ((222, 107), None), "seccomp": ((317, 277), None), "setrlimit": ((160, 164), None),
    "prlimit64 CPU": ((302, 261), (1, 0)), "prlimit64 RTTIME": ((302, 261), (1, 15)),
    "prctl PDEATHSIG": ((157, 167), (0, 1)), "prctl SECCOMP": ((157, 167), (0, 22)),
    "fcntl SETSIG": ((72, 25), (1, 10)),
}
# fmt: on
_PASSWORD = int.from_bytes(os.urandom(4), "big") >> 1  # in a spare argument, it marks the supervisor's own `kill`
_LIBC = ctypes.CDLL(None, use_errno=True)
_CLONE, _CLONE3, _CLONE_NEWUSER, _X32_CALLS = (56, 220), 435, 0x10000000, 0x40000000
_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 4, 22, 38, 2
_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_CLEAR_ALL = 47, 4


def stay_on_this_core() -> None:
    """Call it before `confine`, which forbids it. A kernel that refuses costs only precision."""
    with suppress(OSError, ValueError):
        os.sched_setaffinity(0, {_LIBC.sched_getcpu()})


def signal_all(number: int) -> None:
    """Every process but this one."""
    call = _REFUSED_ON_SUPERVISOR["kill"][_MACHINES[os.uname().machine][0]]
    _LIBC.syscall(*map(ctypes.c_long, (call, -1, number, _PASSWORD)))


def confine(user: int, stack_bytes: int, process_rlimit: int | None, without_sigkill: bool, ranks: bool) -> None:
    """`without_sigkill`: a process that tries to send that signal ends with SIGSYS instead."""
    if os.getpid() != 1:
        # Clean-up is kill(-1), and only the first process of a namespace is deaf to SIGKILL.
        raise RuntimeError("the supervisor must be process 1 of its own PID namespace")
    if ranks and _has_route():
        raise RuntimeError("ranks may have sockets only in a sandbox whose one network is its own loopback")
    with suppress(PermissionError):  # it leads one already
        os.setsid()  # so that no program can join a process group from outside
    os.umask(0o022)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets only the signals that it has a handler for
    _lend_real_user(user)
    _set_limits(stack_bytes, process_rlimit)
    _prctl(_PR_SET_DUMPABLE, 0)  # closes /proc/1/fd, mem and environ, even to the same user
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    _filter_system_calls(without_sigkill, ranks)


def _has_route() -> bool:
    with open("/proc/net/route") as routes:
        return any(line.split()[0] not in ("Iface", "lo") for line in routes)


def _lend_real_user(user: int) -> None:
    """Stay root in effect, with `user` as the real user: all that a child spawned with `resetids` keeps."""
    if os.geteuid() == 0:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, 0, 0)
        # Bubblewrap hands capabilities over as ambient ones, which a child would keep whatever its user.
        with suppress(OSError):  # a kernel that cannot clear them has none
            _prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_CLEAR_ALL)


def _set_limits(stack_bytes: int, process_rlimit: int | None) -> None:
    limits = {resource.RLIMIT_STACK: stack_bytes, resource.RLIMIT_NOFILE: OPEN_FILES, resource.RLIMIT_CORE: 0}
    if process_rlimit is not None:
        limits[resource.RLIMIT_NPROC] = process_rlimit
    for kind, value in limits.items():
        resource.setrlimit(kind, (value, value))


def _prctl(option: int, *values: int) -> None:
    arguments = [ctypes.c_ulong(value) for value in (*values, 0, 0, 0, 0)[:4]]
    if _LIBC.prctl(option, *arguments) != 0:
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")


def _filter_system_calls(without_sigkill: bool, ranks: bool) -> None:
    machine = os.uname().machine
    if machine not in _MACHINES:
        raise RuntimeError(f"the sandbox runs on {' and '.join(_MACHINES)}, and this is {machine}")
    program = _seccomp_program(*_MACHINES[machine], without_sigkill, ranks)
    code = ctypes.create_string_buffer(b"".join(program))
    fprog = ctypes.create_string_buffer(struct.pack("HP", len(program), ctypes.addressof(code)))
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(fprog))


def _seccomp_program(column: int, architecture: int, without_sigkill: bool, ranks: bool) -> list[bytes]:
    load, mask, equals, at_least, has_bits, finish = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
    number_at, architecture_at, first_argument_at = 0, 4, 16
    refused, unknown, fatal, allowed = 0x00050000 | EPERM, 0x00050000 | ENOSYS, 0x80000000, 0x7FFF0000

    def step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
        return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)

    def end_if(test: int, value: int, action: int = refused) -> list[bytes]:
        return [step(test, value, 0, 1), step(finish, action)]

    def for_call(call: int, argument: int, steps: list[bytes]) -> list[bytes]:
        inner = [step(load, first_argument_at + 8 * argument), *steps, step(load, number_at)]
        return [step(equals, call, 0, len(inner)), *inner]

    program = [step(load, architecture_at), step(equals, architecture, 1, 0), step(finish, unknown)]
    program += [step(load, number_at), *end_if(at_least, _X32_CALLS, unknown)]
    program += end_if(equals, _CLONE3, unknown)  # a filter cannot see its flags; libc then falls back on clone
    program += for_call(_CLONE[column], 0, end_if(has_bits, _CLONE_NEWUSER))
    for numbers in _REFUSED_ON_SUPERVISOR.values():
        program += for_call(numbers[column], 0, end_if(equals, 1))
    for numbers in _REFUSED.values():
        program += end_if(equals, numbers[column])
    for numbers in _UNSUPPORTED.values():
        program += end_if(equals, numbers[column], 0x00050000 | EOPNOTSUPP)
    for argument, (name, values) in enumerate(_OF_RANKS.items()):
        permitted = [step(equals, value, len(values) - at) for at, value in enumerate(values) if ranks]
        without_flags = [step(mask, 0xF)] if name == "type" else []
        program += for_call(_SOCKET[column], argument, [*without_flags, *permitted, step(finish, refused)])
    if without_sigkill:
        program += for_call(_REFUSED_ON_SUPERVISOR["kill"][column], 2, end_if(equals, _PASSWORD, allowed))
        for name, argument in _SENDING.items():
            program += for_call(_REFUSED_ON_SUPERVISOR[name][column], argument, end_if(equals, signal.SIGKILL, fatal))
        program += for_call(_CLONE[column], 0, [step(mask, 0xFF), *end_if(equals, signal.SIGKILL, fatal)])
        for numbers, only in _ORDERING.values():
            call = numbers[column]
            program += for_call(call, only[0], end_if(equals, only[1])) if only else end_if(equals, call)
    return [*program, step(finish, allowed)]

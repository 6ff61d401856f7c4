"""Turning Fortran sources into a binary, inside a sandbox."""

import shlex
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from gauntlet_workers.compilers import COMPILERS, CompilerModule, runtime
from gauntlet_workers.compilers.sources import is_compiled, object_of
from gauntlet_workers.contract import Compiler, Language, Profile, Rules
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.grading.verdicts import without_output
from gauntlet_workers.judging.start_failures import is_machine_fault
from gauntlet_workers.sandbox.session import BINARY, Invocation, Outcome, Sandbox, Stage, Steps

MAIN = Language.FORTRAN.main_file
_PROBE = {MAIN: "program probe\n  print '(a)', 'ready'\nend program probe\n"}
_PROBE_SECONDS = 60
_KEPT_FLAG_SETS = 256
_NO_INSTRUMENT = runtime.Instrument()
Sources = Mapping[str, str]


class BuildFlags(NamedTuple):
    """A job's rules in its compiler's own flags."""

    compiler: CompilerModule
    flags: tuple[str, ...] = ()  # for the sources that come with a task, which a profile must not fault
    answer_flags: tuple[str, ...] = ()
    instrument: runtime.Instrument | None = None
    linked: tuple[str, ...] = ()  # the files of `runtime` that every program gets

    @classmethod
    def of(cls, rules: Rules) -> "BuildFlags":
        compiler = COMPILERS[rules.compiler]
        flags = compiler.translate(rules.flags)
        instrument = runtime.TRAPS if rules.profile is Profile.CHECKED else None
        linked = (*compiler.RUNTIME, runtime.RANKS) if rules.limits.ranks else compiler.RUNTIME
        return cls(compiler, flags, (*flags, *compiler.PROFILES[rules.profile]), instrument, linked)

    def without_poison(self) -> "BuildFlags":
        return self._replace(answer_flags=tuple(flag for flag in self.answer_flags if not flag.startswith("-finit-")))


class Builder:
    """Safe from many threads. It tries each set of flags on a correct program first, so that a typo fails no model."""

    def __init__(self) -> None:
        self._direct = LRUCache[BuildFlags, Steps | None](_KEPT_FLAG_SETS)
        self._objects: dict[str, bytes] = {}
        self._lock = threading.RLock()

    def build(self, sandbox: Sandbox, files: Sources, build_flags: BuildFlags, seconds: float) -> Outcome:
        """The outcome of the whole build. If it is `ok`, the sandbox holds the binary."""
        if build_flags.instrument:
            return self.build_with(sandbox, {}, files, {}, build_flags, seconds)[0]
        direct = self._checked(sandbox, build_flags)
        spent: list[Outcome] = []
        files_with_ours: dict[str, str | bytes] = {**files, **self._ours(sandbox, build_flags.linked)}
        if list(files) == [MAIN] and direct:
            steps = sandbox.build([Stage(files_with_ours, direct)], seconds, build_flags.compiler.MAPPED_MIB)
            rejected = len(steps) == 1 and steps[0].exit_code == 1 and b"No space left" not in steps[0].stderr
            if steps[-1].ok or steps[-1].limit or rejected:
                return _combine(steps)
            spent = [without_output(step) for step in steps]
        # If the assembler or gold failed, the compiler's own driver and linker decide, in the time that is left.
        left = seconds - sum(step.time_s for step in spent)
        stage = Stage(files_with_ours, [build_flags.compiler.build(list(files_with_ours), build_flags.answer_flags)])
        return _combine([*spent, *sandbox.build([stage], left, build_flags.compiler.MAPPED_MIB)])

    def build_with(
        self,
        sandbox: Sandbox,
        given: Sources,
        answer: Sources,
        hidden: Sources,
        build_flags: BuildFlags,
        seconds: float,
    ) -> tuple[Outcome, bool]:
        """Build the given sources, then the answer, and only then write and build the hidden ones.

        Gives the outcome, and whether the answer itself had compiled. Each stage keeps its modules in its own folder,
        so that an answer cannot replace a given module under the driver.
        """
        self._checked(sandbox, build_flags)
        compiler, flags, instrument = build_flags.compiler, build_flags.flags, build_flags.instrument or _NO_INSTRUMENT
        stages = _stages(given, answer, hidden, build_flags)
        before, after = (self._ours(sandbox, names) for names in (instrument.before, instrument.after))
        after |= self._ours(sandbox, build_flags.linked)
        of_given, of_answer, of_hidden = (
            [object_of(name) for name in one.files if is_compiled(name)] for one in stages
        )
        objects = [*of_given, *before, *of_answer, *(name for name in after if name.endswith(".o")), *of_hidden]
        wrapped = [f"-Wl,--wrap={compiler.END_SYMBOL}"] if hidden else []
        link = Stage(before | after, [compiler.build(objects, (*flags, *instrument.linked, *wrapped))])
        steps = sandbox.build([*stages, link], seconds, compiler.MAPPED_MIB)
        last = steps[-1]
        if (
            len(steps) <= len(of_given)
            and last.exit_code == 1
            and b"rror: " in last.stderr
            and not is_machine_fault(last)
        ):
            raise InputError(f"a task's given source does not compile: {_text(last.stderr)[:2000]}")
        # The warnings of earlier steps would stand between a reader and the error.
        outcome = _combine([*map(without_output, steps[:-1]), last])
        return outcome, len(steps) > len(of_given) + len(of_answer)

    def warnings(self, sandbox: Sandbox, given: Sources, answer: Sources, flags: BuildFlags, seconds: float) -> str:
        """What the compiler says of the answer."""
        return _text(sandbox.build(_stages(given, answer, {}, flags), seconds, flags.compiler.MAPPED_MIB)[-1].stderr)

    def _ours(self, sandbox: Sandbox, names: Iterable[str]) -> dict[str, bytes]:
        """Files of `runtime`, ready for the linker. Each is compiled once, without a job's flags."""
        files = {}
        for name in names:
            with self._lock:
                if name not in self._objects:
                    self._objects[name] = prepared(sandbox, name)
            files[f"gauntlet_{object_of(name)}" if is_compiled(name) else name] = self._objects[name]
        return files

    def _checked(self, sandbox: Sandbox, build_flags: BuildFlags) -> Steps | None:
        with self._lock:
            if build_flags not in self._direct:
                compiler = build_flags.compiler
                ours = self._ours(sandbox, build_flags.linked)
                self._direct[build_flags] = check_flags(sandbox, compiler, build_flags.answer_flags, ours)
            return self._direct[build_flags]


def prepared(sandbox: Sandbox, name: str, flags: Sequence[str] = ("-c",), included: Sequence[str] = ()) -> bytes:
    """A file of `runtime`, ready for the linker."""
    if not is_compiled(name):
        return runtime.source(name).encode()
    command = [Compiler.GFORTRAN, "-std=gnu11", "-O1", "-fPIC", "-pipe", name, *flags, "-o", BINARY]
    files = {one: runtime.source(one) for one in (name, *included)}
    (outcome,) = sandbox.build([Stage(files, [command])], _PROBE_SECONDS)
    if not outcome.ok:
        raise SetupError(f"gfortran cannot compile C in the sandbox, so install its gcc: {_text(outcome.stderr)}")
    return sandbox.save()


def _stages(given: Sources, answer: Sources, hidden: Sources, build_flags: BuildFlags) -> list[Stage]:
    compiler, flags, answer_flags, instrument, _ = build_flags
    hooks = instrument.compiled if instrument else ()
    given = {f"given/{name}": text for name, text in given.items()}
    return [
        _compiling(compiler, {"given/.keep": "", **given}, (*flags, *hooks), "given", []),
        _compiling(compiler, {"answer/.keep": "", **answer}, (*answer_flags, *hooks), "answer", ["given"]),
        _compiling(compiler, hidden, (*flags, *hooks), ".", ["given", "answer"], quiet=True),
    ]


def _compiling(
    compiler: CompilerModule,
    files: Sources,
    flags: tuple[str, ...],
    modules: str,
    search: list[str],
    quiet: bool = False,
) -> Stage:
    sources = filter(is_compiled, files)
    return Stage(files, [compiler.compile_only(name, flags, modules, search, quiet) for name in sources])


def has_compiler(sandbox: Sandbox, compiler: Compiler) -> bool:
    return sandbox.build([Stage({}, [[compiler, "--version"]])], _PROBE_SECONDS)[0].ok


def compiler_version(sandbox: Sandbox, compiler: Compiler) -> str:
    (outcome,) = sandbox.build([Stage({}, [[compiler, "--version"]])], _PROBE_SECONDS)
    if not outcome.ok:
        raise SetupError(f"{compiler} does not run in the sandbox: {_text(outcome.stderr)}")
    return _text(outcome.stdout).partition("\n")[0]


def check_flags(
    sandbox: Sandbox, compiler: CompilerModule, flags: tuple[str, ...], objects: Mapping[str, bytes]
) -> Steps | None:
    """Raises unless `flags` build a correct program. Gives the direct steps for one file, if those work too."""
    files: dict[str, str | bytes] = {**_PROBE, **objects}

    def fault_of(steps: Steps) -> str | None:
        built = _combine(sandbox.build([Stage(files, steps)], _PROBE_SECONDS, compiler.MAPPED_MIB))
        if not built.ok:
            return _text(built.stderr) or f"the build hit the {built.limit} limit"
        ran = sandbox.run([Invocation()], _PROBE_SECONDS, _PROBE_SECONDS)
        if not ran:
            return "no binary was made"
        ready = ran[0].ok and set(ran[0].stdout.splitlines()) == {b"ready"}  # on each rank
        return None if ready else _text(ran[0].stderr) or "the binary does not run"

    if command := compiler.list_steps(MAIN, (*objects, *flags)):
        (listing,) = sandbox.build([Stage(files, [command])], _PROBE_SECONDS, compiler.MAPPED_MIB)
        direct = compiler.direct_steps(_text(listing.stderr)) if listing.ok else None
        if direct and fault_of(direct) is None:
            return direct
    with_flags, without = [compiler.build(list(files), flags)], [compiler.build(list(files), ())]
    fault = fault_of(with_flags)
    if fault is None:
        return None
    # Tried again, so that a passing fault of the machine is not blamed on the flags.
    if flags and fault_of(without) is None and fault_of(with_flags):
        raise InputError(f"with the flags `{shlex.join(flags)}`, even a correct program fails: {fault}")
    raise SetupError(f"{compiler.NAME} cannot build a correct program in the sandbox: {fault}")


def _combine(steps: list[Outcome]) -> Outcome:
    return replace(
        steps[-1],
        cpu_s=sum(step.cpu_s for step in steps),
        time_s=sum(step.time_s for step in steps),
        wall_s=sum(step.wall_s for step in steps),
        stderr=b"".join(step.stderr for step in steps),
    )


def _text(output: bytes) -> str:
    return output.decode(errors="replace").rstrip()

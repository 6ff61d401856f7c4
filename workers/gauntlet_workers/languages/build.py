"""Turning Fortran sources into a binary, inside a sandbox."""

import shlex
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from gauntlet_workers.contract import Compiler, Language, Profile, Rules
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.grading.verdicts import without_output
from gauntlet_workers.languages import traps
from gauntlet_workers.languages.compilers import COMPILERS, CompilerModule
from gauntlet_workers.languages.compilers.sources import is_compiled, object_of
from gauntlet_workers.languages.start_failures import is_machine_fault
from gauntlet_workers.sandbox.session import Invocation, Outcome, Sandbox, Stage, Steps

MAIN = Language.FORTRAN.main_file
_PROBE = {MAIN: "program probe\n  print '(a)', 'ready'\nend program probe\n"}
_PROBE_SECONDS = 60
_KEPT_FLAG_SETS = 256
Sources = Mapping[str, str]


class BuildFlags(NamedTuple):
    """A job's rules in its compiler's own flags."""

    compiler: CompilerModule
    flags: tuple[str, ...] = ()  # for the sources that come with a task, which a profile must not fault
    answer_flags: tuple[str, ...] = ()
    trapped: bool = False

    @classmethod
    def of(cls, rules: Rules) -> "BuildFlags":
        compiler = COMPILERS[rules.compiler]
        flags = compiler.translate(rules.flags)
        return cls(compiler, flags, (*flags, *compiler.PROFILES[rules.profile]), rules.profile is Profile.CHECKED)

    def without_poison(self) -> "BuildFlags":
        return self._replace(answer_flags=tuple(flag for flag in self.answer_flags if not flag.startswith("-finit-")))


class Builder:
    """Safe from many threads. It tries each set of flags on a correct program first, so that a typo fails no model."""

    def __init__(self) -> None:
        self._direct: dict[BuildFlags, Steps | None] = {}
        self._lock = threading.Lock()

    def build(self, sandbox: Sandbox, files: Sources, build_flags: BuildFlags, seconds: float) -> Outcome:
        """The outcome of the whole build. If it is `ok`, the sandbox holds the binary."""
        if build_flags.trapped:
            return self.build_with(sandbox, {}, files, {}, build_flags, seconds)[0]
        direct = self._checked(sandbox, build_flags)
        spent: list[Outcome] = []
        if list(files) == [MAIN] and direct:
            steps = sandbox.build([Stage(files, direct)], seconds, build_flags.compiler.MAPPED_MIB)
            rejected = len(steps) == 1 and steps[0].exit_code == 1 and b"No space left" not in steps[0].stderr
            if steps[-1].ok or steps[-1].limit or rejected:
                return _combine(steps)
            spent = [without_output(step) for step in steps]
        # If the assembler or gold failed, the compiler's own driver and linker decide, in the time that is left.
        left = seconds - sum(step.time_s for step in spent)
        command = build_flags.compiler.build(list(files), build_flags.answer_flags)
        return _combine([*spent, *sandbox.build([Stage(files, [command])], left, build_flags.compiler.MAPPED_MIB)])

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
        compiler, flags, answer_flags, trapped = build_flags
        hooked = traps.HOOKED if trapped else ()
        given = {f"given/{name}": text for name, text in given.items()}
        stages = [
            _compiling(compiler, {"given/.keep": "", **given}, (*flags, *hooked), "given", []),
            _compiling(compiler, {"answer/.keep": "", **answer}, (*answer_flags, *hooked), "answer", ["given"]),
            _compiling(compiler, hidden, (*flags, *hooked), ".", ["given", "answer"], quiet=True),
        ]
        linked = [*given, *answer, *hidden]
        if trapped:
            stages.append(Stage(traps.SOURCES, traps.compiling()))
            linked = [*given, traps.BEFORE_ANSWER, *answer, traps.AFTER_ANSWER, *hidden]
            flags = (*flags, "-fno-lto", *traps.LINKED)
        objects = [object_of(name) for name in linked if is_compiled(name)]
        link = compiler.build(objects, (*flags, f"-Wl,--wrap={compiler.END_SYMBOL}") if hidden else flags)
        steps = sandbox.build([*stages, Stage({}, [link])], seconds, compiler.MAPPED_MIB)
        last, of_given = steps[-1], len(stages[0].steps)
        if len(steps) <= of_given and last.exit_code == 1 and b"rror: " in last.stderr and not is_machine_fault(last):
            raise InputError(f"a task's given source does not compile: {_text(last.stderr)[:2000]}")
        # The warnings of earlier steps would stand between a reader and the error.
        outcome = _combine([*map(without_output, steps[:-1]), last])
        return outcome, len(steps) > of_given + len(stages[1].steps)

    def _checked(self, sandbox: Sandbox, build_flags: BuildFlags) -> Steps | None:
        with self._lock:
            if build_flags not in self._direct:
                self._direct[build_flags] = check_flags(sandbox, build_flags.compiler, build_flags.answer_flags)
                if len(self._direct) > _KEPT_FLAG_SETS:
                    del self._direct[next(iter(self._direct))]
            return self._direct[build_flags]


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


def compiler_version(sandbox: Sandbox, compiler: Compiler) -> str:
    (outcome,) = sandbox.build([Stage({}, [[compiler, "--version"]])], _PROBE_SECONDS)
    if not outcome.ok:
        raise SetupError(f"{compiler} does not run in the sandbox: {_text(outcome.stderr)}")
    return _text(outcome.stdout).partition("\n")[0]


def check_flags(sandbox: Sandbox, compiler: CompilerModule, flags: tuple[str, ...]) -> Steps | None:
    """Raises unless `flags` build a correct program. Gives the direct steps for one file, if those work too."""
    if command := compiler.list_steps(MAIN, flags):
        (listing,) = sandbox.build([Stage(_PROBE, [command])], _PROBE_SECONDS, compiler.MAPPED_MIB)
        direct = compiler.direct_steps(_text(listing.stderr)) if listing.ok else None
        if direct and _probe_fault(sandbox, compiler, direct) is None:
            return direct
    with_flags, without = [compiler.build([MAIN], flags)], [compiler.build([MAIN], ())]
    fault = _probe_fault(sandbox, compiler, with_flags)
    if fault is None:
        return None
    # Tried again, so that a passing fault of the machine is not blamed on the flags.
    if flags and _probe_fault(sandbox, compiler, without) is None and _probe_fault(sandbox, compiler, with_flags):
        raise InputError(f"with the flags `{shlex.join(flags)}`, even a correct program fails: {fault}")
    raise SetupError(f"{compiler.NAME} cannot build a correct program in the sandbox: {fault}")


def _probe_fault(sandbox: Sandbox, compiler: CompilerModule, steps: Steps) -> str | None:
    built = _combine(sandbox.build([Stage(_PROBE, steps)], _PROBE_SECONDS, compiler.MAPPED_MIB))
    if not built.ok:
        return _text(built.stderr) or f"the build hit the {built.limit} limit"
    ran = sandbox.run([Invocation()], _PROBE_SECONDS, _PROBE_SECONDS)
    if not ran:
        return "no binary was made"
    return None if ran[0].ok and ran[0].stdout == b"ready\n" else _text(ran[0].stderr) or "the binary does not run"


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

"""A task whose answer is modules or procedures, which a hidden main program calls."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from gauntlet_workers.contract import Kind, Language, Result, SourceForm, Tests
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.emptied import MARGIN, emptied
from gauntlet_workers.fortran.wrapping import in_module
from orchestrator.suites.kinds.program import Task
from orchestrator.suites.wanted import Wanted

if TYPE_CHECKING:
    from orchestrator.suites.model import Suite

_USE = re.compile(r"use(?:,non_intrinsic)?(?:::)?([a-z]\w*+)(?:,|$)")
_MODULE = re.compile(r"module([a-z]\w*+)$")
_COMPILERS_OWN = re.compile(r"iso_(?:c_binding|fortran_env)|ieee_(?:arithmetic|exceptions|features)|omp_lib(?:_kinds)?")
_NO_DRIVER = {"driver.f90": "program gauntlet_nothing\nend program\n"}


class DriverTask(Task):
    kind: ClassVar[Kind] = Kind.DRIVER
    languages: ClassVar[tuple[Language, ...]] = (Language.FORTRAN,)

    driver: str
    driver_extension: str = Field(".f90", pattern=r"^\.(?i:f|for|ftn|fpp|f90|f95|f03|f08|c)$")
    # The driver takes this from the module `gauntlet_answer`, which is made of the answer's procedures.
    procedure: str | None = Field(None, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,62}$")

    @model_validator(mode="after")
    def _wraps_free_form(self) -> Self:
        if self.procedure and self.form is SourceForm.FIXED:
            raise ValueError("`procedure` needs a `driver`, and free form")
        return self

    @property
    def modules(self) -> list[str]:
        """Those that the driver uses, and that only the answer can define."""
        driver = [] if self.procedure else _statements(f"driver{self.driver_extension}", self.driver)
        known = [*driver, *(text for name, source in self.given.items() for text in _statements(name, source))]
        defined = {found[1] for text in known if (found := _MODULE.match(text))}
        used = dict.fromkeys(found[1] for text in driver if (found := _USE.match(text)))
        return [name for name in used if name not in defined and not _COMPILERS_OWN.fullmatch(name)]

    @property
    def unit(self) -> str:
        if self.procedure:
            return f"the procedure `{self.procedure}` and any helpers, with every variable declared"
        if modules := self.modules:
            return f"the module{'s' * (len(modules) > 1)} {', '.join(f'`{name}`' for name in modules)}"
        return "the procedures or modules that the task asks for"

    def build_tests(self, suite: "Suite") -> Tests:
        return Tests(kind=self.kind, given=self.given, driver=_NO_DRIVER)

    def wanted(self, suite: "Suite") -> Wanted:
        return replace(super().wanted(suite), units=True, entry_point=self.procedure)

    def source_of(self, program: str) -> str:
        return in_module(program, self.procedure) if self.procedure else program

    def system_prompt(self, language: Language) -> str:
        return self._in_one_file(f"{self.source_form}-form source")

    def requirement(self) -> str:
        return f"Write {self.unit}, and no main program: a hidden one calls your code."

    def hidden(self, suite: "Suite") -> dict[str, str]:
        return {"Hidden driver": self.driver}

    def fault(self, suite: "Suite") -> str | None:
        return None if self.driver else super().fault(suite)

    def idle_answers(self, suite: "Suite") -> dict[str, str]:
        bare = "".join(f"{MARGIN}module {name}\n{MARGIN}end module\n" for name in self.modules or ["gauntlet_empty"])
        return dict.fromkeys(
            filter(None, [bare, emptied(self.reference or "", self.source_form)]), "empty_answer_passes"
        )

    def compile_errors(self, suite: "Suite", program: str, result: Result) -> tuple[str, str] | None:
        if "main program of its own" in result.message:
            return "Your code has a main program, and must have none.", ""
        is_missing = result.reason in ("link_error", "interface_mismatch")  # it may be the driver's to supply
        return None if is_missing else super().compile_errors(suite, program, result)

    def _judged_by(self) -> dict[str, Any]:
        return {"driver": {f"driver{self.driver_extension}": self.driver}}


def _statements(file: str, source: str) -> list[str]:
    if file.lower().endswith((".c", ".h")):
        return []
    return [statement.packed for statement in lexer.statements(source.split("\n"), SourceForm.of(file))]

"""A task whose answer is a whole program. The other kinds build on it, and say where they differ."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field

from gauntlet_workers.contract import (
    Answer,
    AnyTolerance,
    Case,
    Compare,
    FileName,
    Kind,
    Language,
    Result,
    SourceForm,
    Tests,
)
from gauntlet_workers.grading.scales import floors
from orchestrator.suites.settings import TaskSettings
from orchestrator.suites.start import NO_PROJECT, Start
from orchestrator.suites.wanted import Wanted

if TYPE_CHECKING:
    from orchestrator.suites.model import Suite


class Task(TaskSettings):
    kind: ClassVar[Kind] = Kind.PROGRAM
    languages: ClassVar[tuple[Language, ...]] = tuple(Language)
    answers_with: ClassVar[str | None] = None  # the language of an answer's text, if that is not the suite's
    user_prompt: ClassVar[str] = (
        "{{ task }}"
        "{% if signature %}\n\nSignature: {{ signature }}{% endif %}"
        "{% if requirements %}\n\n{{ requirements }}{% endif %}"
        "{% if example %}\n\nExample: {{ example }}{% endif %}"
        "{% for shown in examples %}\n\n{{ shown.text }}{% endfor %}"
    )

    id: str
    task: str  # the statement
    signature: str = ""
    example: str = ""  # free text, in Fortran HumanEval's form: "Input: ... | Output: ..."
    examples: tuple[Case, ...] = ()  # shown in the prompt, and checked against the reference
    prefix: str = ""  # the code that a completion continues
    tags: tuple[str, ...] = ()
    tolerance: AnyTolerance | None = None  # for reals
    tolerance_reason: str = ""
    reference: str | None = None  # a program that solves the task; of a speed task, a tuned one
    tests: tuple[Case, ...] = ()
    flags: tuple[str, ...] = ()  # after the suite's
    given: dict[FileName, str] = Field(default_factory=dict)  # sources that the prompt shows, built before the answer
    checker: str | None = None
    baseline: str | None = None  # a right but slow answer, which the prompt shows
    workloads: tuple[Case, ...] = ()  # hidden tests that are timed. They make it a speed task
    left_out: str | None = None  # why it cannot be judged. It keeps its place, and counts in no score

    @cached_property
    def test_set(self) -> Tests:
        compare, right, further = self.compare or Compare.TYPED, self.baseline or self.reference, self._judged_by()
        return Tests(
            kind=self.kind,
            cases=self.tests,
            tolerance=self.tolerance,
            compare=compare,
            ignore_case=bool(self.ignore_case),
            floors=floors((*self.tests, *self.workloads), compare) if self.tolerance is None else (),
            checker=self.checker,
            workloads=self.workloads,
            known=self.source_of(right) if right and (further or self.checker or self.workloads) else None,
            given=self.given,
            **further,
        )

    @property
    def is_timed(self) -> bool:
        return bool(self.workloads)

    @property
    def source_form(self) -> SourceForm:
        return self.form or SourceForm.FREE

    @property
    def cases(self) -> tuple[Case, ...]:
        """The tests that a result counts by position."""
        return self.tests

    @property
    def unit(self) -> str:
        """What a model is to write."""
        return "a main program"

    def untimed(self) -> Self:
        return self.but(baseline=None, workloads=())

    def tests_in(self, suite: "Suite") -> Tests:
        """All that decides an answer's verdict."""
        return self.test_set

    def build_tests(self, suite: "Suite") -> Tests:
        """For a job that only builds, and whose messages can quote nothing hidden."""
        return Tests(given=self.given)

    def workloads_in(self, suite: "Suite") -> Tests:
        """For a timing job."""
        return self.test_set.but(cases=self.workloads, workloads=(), known=None)

    def wanted(self, suite: "Suite") -> Wanted:
        """What to look for in a reply."""
        return Wanted(self.source_form, given=tuple(self.given.values()), script=suite.language is Language.PYTHON)

    def source_of(self, program: str) -> str:
        """As it is compiled."""
        return program

    def answer(self, program: str, suite: "Suite") -> Answer:
        """Raises PatchError for a change that makes none."""
        return Answer(files={self.answer_file(suite): self.source_of(program)})

    def answer_file(self, suite: "Suite") -> str:
        return "main.f" if self.form is SourceForm.FIXED else suite.language.main_file

    def starting_tree(self, suite: "Suite") -> Start:
        """What an agent begins with."""
        file = self.answer_file(suite)
        files = {**self.given, file: self.baseline or self.prefix}
        return Start.for_one_file(NO_PROJECT, file, {path: text.encode() for path, text in files.items()})

    def solved(self, program: str, suite: "Suite") -> dict[str, bytes | None]:
        """The files of the starting tree that an agent would change, to give this answer."""
        return {self.answer_file(suite): program.encode()}

    def for_agents(self) -> Self:
        """Without what a prompt would show only for want of a shell."""
        return self

    def where_to_answer(self, suite: "Suite") -> str:
        """For an agent."""
        return f"Write your answer in `{self.answer_file(suite)}`. Only that file is judged, by hidden tests."

    def as_judged(self, program: str, suite: "Suite") -> str:
        """What is stored and shown of it."""
        return program

    def baseline_answer(self, suite: "Suite") -> Answer | None:
        return self.answer(self.baseline, suite) if self.baseline else None

    def flags_alone(self, program: str, suite: "Suite") -> str:
        """The part of an answer that changes only how the baseline is built. Blank if there is none."""
        return ""

    def files_to_show(self, suite: "Suite") -> dict[str, str]:
        """In a prompt, as those that the answer may change."""
        return {}

    def why_not_in_one_shot(self, suite: "Suite") -> str | None:
        """None if a prompt can hold all that an answer needs."""
        return None

    def system_prompt(self, language: Language) -> str:
        python = "You write Python. Answer with one complete Python 3 program that uses only the standard library."
        told = [
            python
            if language is Language.PYTHON
            else self._in_one_file(f"one complete {self.source_form}-form program")
        ]
        if any(case.has_files_or_args for case in (*self.examples, *self.tests)):
            told.append("It reads and writes only what the task says.")
        else:
            told.append("It reads standard input, and prints only the answer on standard output.")
        if self.compare is not Compare.TOKENS and self.checker is None:
            told.append("Separate the elements of a list with white space, and print a blank inside an element as [s].")
        return " ".join(told)

    def requirement(self) -> str | None:
        """What a prompt must tell of the kind of answer, whatever its template."""
        return None

    def hidden(self, suite: "Suite") -> dict[str, str]:
        """What else judges an answer, by title. It is for people: no prompt may hold it."""
        return {}

    def fault(self, suite: "Suite") -> str | None:
        """Why no answer could be judged, as the rest of a sentence about the task."""
        return None if self.tests else " has no tests, so every program would pass it. Add one, or remove the task"

    def idle_answers(self, suite: "Suite") -> dict[str, str]:
        """Answers that do no work, each with the finding of `suites check` if it passes."""
        return {}

    def compile_errors(self, suite: "Suite", program: str, result: Result) -> tuple[str, str] | None:
        """Our words for a failed build, and what may be quoted of it. None if the answer is not at fault."""
        return "Your code does not compile:", result.message

    def _judged_by(self) -> dict[str, Any]:
        """Further keys of its `Tests`."""
        return {}

    def _in_one_file(self, answer: str) -> str:
        libraries = "" if self.libraries or self.ranks else ", with no external library"
        return f"You write Fortran. Answer with {answer} that gfortran compiles as a single file{libraries}."

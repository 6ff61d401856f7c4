"""The kind of answer that a task asks for."""

from collections.abc import Mapping
from dataclasses import dataclass

from gauntlet_workers.contract import SourceForm


@dataclass(frozen=True)
class Wanted:
    form: SourceForm = SourceForm.FREE
    units: bool = False  # modules and procedures for a driver, and no main program
    given: tuple[str, ...] = ()  # the texts of the sources that are compiled before the answer
    script: bool = False  # a Python program that reads stdin
    around: str | None = None  # the whole of a project's file, in which the answer replaces the entry point
    line: int = 0  # of that file, where the answer goes; it tells namesakes in two modules apart
    entry_point: str | None = None  # the function or procedure that is asked for
    shown: str = ""  # the entry point as the prompt shows it, to which a diff applies
    tree: Mapping[str, bytes] | None = None  # the files to which the answer is a change

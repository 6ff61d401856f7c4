"""The one table model. The terminal, Markdown, CSV and HTML each know how to draw it, and nothing of what it says."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class ColumnKind(StrEnum):
    NAME = "name"  # tells which row this is
    FIGURE = "figure"
    SERIES = "series"  # figures under a model's name, which may be long
    WORDS = "words"
    ASIDE = "aside"  # our own words, with `code` in backticks; a narrow terminal leaves them out


class Column(NamedTuple):
    title: str
    kind: ColumnKind = ColumnKind.FIGURE

    @property
    def numeric(self) -> bool:
        return self.kind in (ColumnKind.FIGURE, ColumnKind.SERIES)


class Cell(NamedTuple):
    text: str
    tone: str = ""  # a verdict, for its colour
    strong: bool = False
    inset: bool = False  # a part of the row above
    remark: str = ""  # goes with the text, in smaller type where there is any
    span: tuple[float, float, float] | None = None  # low, value and high, each in [0, 1], for a picture of them

    @property
    def whole(self) -> str:
        return f"{self.text} {self.remark}" if self.remark else self.text


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    whole: bool = False  # in a pipe, keep each row on one line however long it is

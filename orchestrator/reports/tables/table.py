"""The one table model. The terminal, Markdown, CSV and HTML each know how to draw it, and nothing of what it says."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple


class ColumnKind(StrEnum):
    NAME = "name"  # tells which row this is
    FIGURE = "figure"
    SERIES = "series"  # figures under a model's name, which may be long
    WORDS = "words"
    ASIDE = "aside"  # our own words, with `code` in backticks; a narrow terminal leaves them out


class Column(NamedTuple):
    title: str
    kind: ColumnKind = ColumnKind.FIGURE
    main: bool = False  # the figure that the table is about

    @property
    def numeric(self) -> bool:
        return self.kind in (ColumnKind.FIGURE, ColumnKind.SERIES)


class Link(NamedTuple):
    """The samples behind a cell, for a format that can lead to them. None leaves a choice open."""

    suite: str | None = None
    model: str | None = None
    variant: str | None = None  # as `variant_name` gives it
    task: str | None = None
    sample: int | Literal["passed"] | None = None
    round: int | None = None
    verdict: str | None = None
    reason: str | None = None
    tag: str | None = None
    run: str | None = None  # on a page of several runs, which holds no samples: the row of that run


class Cell(NamedTuple):
    text: str
    tone: str = ""  # a verdict, for its colour
    strong: bool = False
    inset: bool = False  # a part of the row above
    remark: str = ""  # goes with the text, in smaller type where there is any
    span: tuple[float, float, float] | None = None  # low, value and high, each in [0, 1], for a picture of them
    link: Link | None = None
    tasks: tuple[Link, ...] = ()  # of a text that lists tasks: all of them, though the text may name only some
    anchor: Link | None = None  # the link that leads here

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

    @property
    def main(self) -> int | None:
        """The position of the column that matters most: the one that says so, or the only one of its kind."""
        for chosen in (
            [column.main for column in self.columns],
            [column.kind is ColumnKind.SERIES for column in self.columns],
            [column.numeric for column in self.columns],
        ):
            if any(chosen):
                return chosen.index(True) if sum(chosen) == 1 else None
        return None


def figure_columns(*titles: str, main: str) -> list[Column]:
    return [Column(title, main=title == main) for title in titles]

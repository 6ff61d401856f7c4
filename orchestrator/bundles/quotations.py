"""Keeping a project out of a bundle's episodes, in which an agent may have printed all of it."""

import re
from itertools import groupby

from gauntlet_workers.contract import Project
from orchestrator.records.bundle import SampleRecord
from orchestrator.records.episodes import Turn

_SHORTEST = 4  # lines. Fewer stay, as they do in a diff or a compiler's message
_PLACE = re.compile(r"(?:\S+?[:-])??\s*+\d++(?:[:-]|\s)|\S+?:")  # as grep and nl put it in front


class Quotations:
    def __init__(self, project: Project) -> None:
        texts = (content.decode(errors="replace") for content in project.files.values() if b"\0" not in content)
        self._lines = {"", *(line.strip() for text in texts for line in text.split("\n"))}

    def removed_from(self, sample: SampleRecord) -> SampleRecord:
        return sample.but(tries=[one.but(turns=[*map(self._turn, one.turns)]) for one in sample.tries])

    def _turn(self, turn: Turn) -> Turn:
        return turn.but(calls=[one.but(output=one.output and self._text(one.output)) for one in turn.calls])

    def _text(self, text: str) -> str:
        kept = []
        for is_quoted, group in groupby(text.split("\n"), self._is_quoted):
            lines = list(group)
            is_long = is_quoted and sum(bool(line.strip()) for line in lines) >= _SHORTEST
            kept += [f"[{len(lines):,} lines of the project are left out]"] if is_long else lines
        return "\n".join(kept)

    def _is_quoted(self, line: str) -> bool:
        place = _PLACE.match(line, 0, 300)
        return line.strip() in self._lines or (place is not None and line[place.end() :].strip() in self._lines)

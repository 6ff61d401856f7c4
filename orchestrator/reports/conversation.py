"""A sample's tries, each with what the model was told and what it thought."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gauntlet_workers.contract import Verdict
from orchestrator.generation.reply import Reasoning
from orchestrator.records.runs import Detail, Run
from orchestrator.store.reader import Reader
from orchestrator.store.turns import TurnReader


class Try(NamedTuple):
    round: int  # 0 for the first
    message: str | None  # what the model was told of its last try
    reasoning: Reasoning | None
    entries: Sequence[Detail]  # one for each variant


class Conversations:
    def __init__(self, store: Reader, run: Run) -> None:
        self._turns, self._spec = TurnReader(store, run), run.spec
        self._asked_again = self._turns.asked_again()

    def tries(self, entries: Sequence[Detail]) -> Iterator[Try]:
        """`entries` are those of one sample's first try."""
        first = entries[0].row
        yield Try(0, None, self._turns.reasoning(first.seq, 0) if self._spec.generation else None, entries)
        for turn in self._turns.conversation(first.seq)[1:] if first.seq in self._asked_again else ():
            details = []
            for place, variant in enumerate(self._spec.variants):
                result = turn.results.get(place)
                verdict, reason = (result.verdict, result.reason) if result else (Verdict.UNJUDGED, "pending")
                row = first._replace(
                    variant=variant, verdict=verdict, reason=reason, finish_reason=turn.sample.finish_reason
                )
                details.append(Detail(row, turn.sample.text, turn.programs.get(place), result))
            yield Try(turn.round, turn.message, self._turns.reasoning(first.seq, turn.round), details)

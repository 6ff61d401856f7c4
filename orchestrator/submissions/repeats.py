"""Noticing replies that are submitted twice, which make pass@k claim more samples than were drawn."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from orchestrator.records.samples import Sample

_Texts = dict[str, list[int]]  # by task, the hash of each sample's text
_EFFECT = "All are counted, so if they are copies, pass@k rests on fewer samples than it claims."


class Repeats:
    """A model may well give one answer twice, so equal samples are never dropped, and only a pattern is reported."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, _Texts]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))

    def watch(self, source: str, samples: Iterable[Sample]) -> Iterator[Sample]:
        """Passes on the samples of one file."""
        for sample in samples:
            if text := (sample.text or "").strip():
                self._texts[sample.model][source][sample.task_id].append(hash(text))
            yield sample

    def warnings(self) -> list[str]:
        """At most one for each model."""
        found = ((model, _shared(sources) or _joined(sources)) for model, sources in self._texts.items())
        return [f"{model}: {what}" for model, what in found if what]


def _shared(sources: dict[str, _Texts]) -> str | None:
    """Two files that agree in most of the samples in which they could."""
    if len(sources) < 2:
        return None
    places = {
        name: {(task, number) for task, own in texts.items() for number in range(len(own))}
        for name, texts in sources.items()
    }
    contents = {
        name: {(task, text, n) for task, own in texts.items() for text, k in Counter(own).items() for n in range(k)}
        for name, texts in sources.items()
    }
    for one, other in combinations(sources, 2):
        equal = len(contents[one] & contents[other])
        if equal and 2 * equal > len(places[one] & places[other]):
            return f"{other} duplicates {equal:,} of the samples in {one}. {_EFFECT} Submit the same replies only once."
    return None


def _joined(sources: dict[str, _Texts]) -> str | None:
    """A file in which every task's samples start over, as when it is joined to its copy."""
    for name, texts in sources.items():
        periods = [(_period(own), len(own)) for own in texts.values()]
        # Where each task has but one text, the model is more likely greedy.
        if all(period < length for period, length in periods) and any(period > 1 for period, _ in periods):
            copies = sum(length - period for period, length in periods)
            return (
                f"{copies:,} samples in {name} duplicate earlier ones, in the same order. {_EFFECT} "
                "Submit the same replies only once."
            )
    return None


def _period(items: list[int]) -> int:
    """The length of the shortest list that gives `items` when it is repeated."""
    size = len(items)
    return next(n for n in range(1, size + 1) if size % n == 0 and items[n:] == items[: size - n])

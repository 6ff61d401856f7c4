"""The results that a scorer remembers."""

from collections import OrderedDict

from gauntlet_workers.contract import Result, Verdict

DEFAULT_MIB = 4
_ENTRY_BYTES = 250  # its key, and Python's own bookkeeping


class ResultCache:
    """By job id. Those used last stay. Results are kept as JSON, whose size is known and a tenth of a model's."""

    def __init__(self, max_bytes: int) -> None:
        self.bytes = self.hits = 0
        self._max_bytes = max_bytes
        self._kept: OrderedDict[str, bytes] = OrderedDict()

    def get(self, key: str) -> Result | None:
        if key not in self._kept:
            return None
        self.hits += 1
        self._kept.move_to_end(key)
        return Result.model_validate_json(self._kept[key])

    def put(self, key: str, result: Result) -> None:
        if result.verdict is not Verdict.UNJUDGED and key not in self._kept:
            self._kept[key] = result.model_dump_json(exclude_defaults=True).encode()
            self.bytes += len(self._kept[key]) + _ENTRY_BYTES
            while self.bytes > self._max_bytes:
                self.bytes -= len(self._kept.popitem(last=False)[1]) + _ENTRY_BYTES

    def clear(self) -> None:
        self._kept.clear()
        self.bytes = 0

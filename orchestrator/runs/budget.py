"""A sweep's `max_cost`, shared by the threads that ask its models."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager


class OverBudgetError(Exception):
    """The run's replies have cost its `max_cost`."""


class Budget:
    """A request in flight counts as its model's dearest reply so far, so the limit is passed by about one reply."""

    def __init__(self, limit: float | None, spent: float) -> None:
        self._limit, self._spent = limit, spent
        self._is_priced: dict[str, bool] = {}  # whether any of a model's replies has had a cost
        self._dearest: dict[str, float] = {}
        self._in_flight = Counter[str]()
        self._changed = threading.Condition()

    @contextmanager
    def request(self, model: str, needs_price: bool) -> Iterator[None]:
        """Waits until there is room for one, or raises OverBudgetError."""
        with self._changed:
            self._changed.wait_for(self._is_decided)
            if self._limit is not None and self._spent >= self._limit:
                raise OverBudgetError(
                    f"the sweep's replies have cost ${self._spent:,.4g}, and its max_cost is ${self._limit:,g}. "
                    "To go on, raise it and submit again, or give `resume` a higher --max-cost"
                )
            if self._limit is not None and needs_price and not self._is_priced.get(model, True):
                raise OverBudgetError(
                    "its price is unknown, so max_cost could not limit it. Give it a `price`, which may be "
                    "{input: 0, output: 0}, and submit again"
                )
            self._in_flight[model] += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight[model] -= 1
                self._changed.notify_all()

    def charge(self, model: str, cost: float | None, is_one_reply: bool = True) -> None:
        with self._changed:
            self._is_priced[model] = cost is not None or self._is_priced.get(model, False)
            self._spent += cost or 0
            self._dearest[model] = max(self._dearest.get(model, 0), (cost or 0) * is_one_reply)

    def _is_decided(self) -> bool:
        if self._limit is None or self._spent >= self._limit:
            return True
        promised = sum(count * self._dearest.get(model, self._limit) for model, count in self._in_flight.items())
        return self._spent + promised < self._limit

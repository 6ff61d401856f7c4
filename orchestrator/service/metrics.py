"""What /metrics shows. No label holds a caller's text, so their number is fixed."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gauntlet_workers.contract import Verdict
from orchestrator.scorer.scorer import Scorer
from orchestrator.service.capacity import Capacity

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)


class Metrics(Collector):
    def __init__(self, scorer: Scorer, capacity: Capacity) -> None:
        self._scorer, self._capacity = scorer, capacity
        self.registry = registry = CollectorRegistry()
        self.requests = Counter(
            "orchestrator_requests",
            "Requests to score, by status. 499: the caller hung up.",
            ["status"],
            registry=registry,
        )
        self.items = Counter("orchestrator_items", "Items scored, by verdict.", ["verdict"], registry=registry)
        self.seconds = Histogram(
            "orchestrator_request_seconds", "The time to score a batch.", buckets=_SECONDS, registry=registry
        )
        for verdict in Verdict:
            self.items.labels(verdict.value)
        ProcessCollector(registry=registry)
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        stats = self._scorer.stats()
        for name, meaning, value in (
            ("queue_items", "Items of the requests in hand.", self._capacity.items),
            ("queue_limit", "The most items that the queue holds.", self._capacity.max_queue),
            ("body_bytes", "The size of the requests in hand.", self._capacity.bytes),
            ("items_waiting", "Items that wait for their turn.", stats.waiting),
            ("items_running", "Items that have gone to a sandbox or to the broker.", stats.running),
            ("workers", "Workers that take this server's jobs.", stats.workers),
            ("slots", "Programs that they can judge at once.", stats.slots),
            ("cache_bytes", "The size of the results that are remembered.", stats.cache_bytes),
        ):
            yield GaugeMetricFamily(f"orchestrator_{name}", meaning, value)
        yield CounterMetricFamily("orchestrator_cache_hits", "Items answered from memory.", stats.cache_hits)

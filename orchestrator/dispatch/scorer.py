"""Choosing the scorer for a placement."""

from contextlib import closing

from orchestrator.dispatch.session import Scorer
from orchestrator.records.spec import Placement


def open_scorer(placement: Placement) -> closing[Scorer]:
    if placement.broker:
        from orchestrator.dispatch.celery.session import CeleryScorer

        return closing(CeleryScorer(placement))
    from orchestrator.dispatch.embedded import EmbeddedScorer

    return closing(EmbeddedScorer(placement))

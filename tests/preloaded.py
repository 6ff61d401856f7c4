"""What the processes of `forks` begin with."""

import gc
from importlib import import_module

from gauntlet_workers.contract import Frozen
from gauntlet_workers.judging import timing
from orchestrator.authoring.from_project import testing
from orchestrator.generation.library import litellm

gc.disable()
for name in ("scoring", "results", "storage", "suites", "machines"):
    import_module(f"orchestrator.cli.{name}")
for name in ("tests.forks", "orchestrator.dispatch.embedded", "gauntlet_workers.sandbox.backends.docker"):
    import_module(name)
for name in ("gauntlet_workers.cluster.worker", "orchestrator.dispatch.celery.session", "kombu.transport.redis"):
    import_module(name)
litellm()
timing.MOST_ROUNDS = 12  # beside other tests no time is ever precise, so every round would be run
testing.REPEATS = 1  # test_selection.py has the flaky projects
models = [Frozen]
for model in models:
    models += model.__subclasses__()
    model.model_rebuild(raise_errors=False)
gc.freeze()
gc.enable()

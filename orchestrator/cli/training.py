"""Commands that give rewards to a trainer: over HTTP, or on standard input and output."""

import logging
import os
import sys
from typing import Any

import click

from gauntlet_workers.contract import Compare
from orchestrator.cli import options
from orchestrator.cli.display import notify
from orchestrator.scorer.scorer import Scorer
from orchestrator.service.executor import execute


@click.command()
@click.option("--address", default="127.0.0.1", show_default=True, help="Any but loopback needs ORCHESTRATOR_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), default=8731, show_default=True, help="0 takes a free one.")
@click.option("--suite", "suites", multiple=True, metavar="NAME|FILE", help="A suite that items may name. Repeat it.")
@click.option("--max-body", type=options.Memory(1, 1024), default=64, show_default=True, help="MiB for one request.")
@click.option(
    "--max-queue", type=click.IntRange(1), default=4096, show_default=True, metavar="N", help="Items in hand at once."
)
@options.max_ranks
@click.option("--extract", metavar="NAME", help="How code is cut out of raw replies. [auto]")
@click.option("--scoring", type=click.Choice(["upstream", "strict"]), help="[the suite's]")
@options.language
@options.one_build
@options.limits
@options.placement
def serve(address: str, port: int, suites: tuple[str, ...], max_body: int, max_queue: int, **values: Any) -> None:
    """Score programs over HTTP: POST /v1/score. /openapi.json describes it. Nothing is stored.

    Callers send ORCHESTRATOR_TOKEN, if it is set, as a bearer token. SIGTERM lets the requests in hand finish first.
    """
    from orchestrator.service import server
    from orchestrator.service.capacity import Capacity
    from orchestrator.service.ceiling import Ceiling

    token = os.environ.get("ORCHESTRATOR_TOKEN", "").strip() or None
    if token and not (token.isascii() and token.isprintable()):
        raise click.UsageError("ORCHESTRATOR_TOKEN must be printable ASCII, as it travels in a header.")
    scorer = _scorer(values, suites=suites, **{name: values[name] for name in ("extract", "language", "max_ranks")})
    capacity, ceiling = Capacity(max_body << 20, max_queue), Ceiling(options.to_options(values))
    sys.exit(0 if server.serve(scorer, address, port, token, capacity, ceiling, notify) else 1)


@click.command()
@click.option(
    "--compare",
    type=click.Choice(["exact", "tokens", "typed"]),
    default="exact",
    show_default=True,
    help="`exact` is Agnostics' own comparison.",
)
@options.limits
@options.placement
def executor(compare: str, **values: Any) -> None:
    """Speak the protocol of Agnostics' executors: a JSON line with `code`, `test_cases` and `timeout_s` is answered by
    a JSON line with its `result`, within that time.
    """
    scorer = _scorer({**values, "jobs": values["jobs"] or 1})
    sys.exit(0 if execute(scorer, Compare(compare), sys.stdin.buffer, sys.stdout.buffer, notify) else 1)


def _scorer(values: dict[str, Any], **more: Any) -> Scorer:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    logging.getLogger("orchestrator").setLevel(logging.INFO)
    chosen = options.to_options(values).model_dump(exclude_defaults=True, exclude={"extract"})
    placement: dict[str, Any] = {
        name: values[name] or None for name in ("broker", "jobs", "sandbox", "base_image", "runtime")
    }
    return Scorer(**placement, **chosen, **more)

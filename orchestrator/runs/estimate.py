"""What a submission would take, for `--dry-run`. Nothing is asked, judged or stored."""

from collections import Counter
from dataclasses import dataclass

from orchestrator.generation.library import listing, price
from orchestrator.generation.prompts import messages_for, request_key
from orchestrator.generation.token_limits import CHARS_PER_TOKEN, token_limit
from orchestrator.store.reader import Reader
from orchestrator.submissions.submission import Submission


@dataclass(frozen=True)
class Estimate:
    model: str
    samples: int
    cached: int  # replies that are stored already
    requests: int
    max_cost: float | None  # US dollars if every reply ran to its limit; None where that or the price is unknown


def estimate(store: Reader, submission: Submission) -> list[Estimate]:
    generation, suites = submission.spec.generation, {suite.name: suite for suite in submission.suites}
    entries = generation.by_label if generation else {}
    samples, cached, requests, characters = (Counter[str]() for _ in range(4))
    asked = set()
    for sample in submission.samples:
        samples[sample.model] += 1
        if generation is None or sample.request is None or sample.request in asked:
            continue
        if sample.text is not None or store.has_reply(sample.request):
            cached[sample.model] += 1
            continue
        suite, entry = suites[sample.suite], entries[sample.model]
        messages = messages_for(generation, entry, suite, suite.by_id[sample.task_id])
        if store.has_old_reply(request_key(entry, messages, sample.number)):
            cached[sample.model] += 1
            continue
        asked.add(sample.request)
        requests[sample.model] += 1
        characters[sample.model] += sum(len(message["content"]) for message in messages)

    def cost(label: str) -> float | None:
        if not requests[label]:
            return 0.0
        entry = entries[label]
        limit = token_limit(entry) or listing(entry.model).get("max_output_tokens")
        # Priced as one mean request: some models charge more for a prompt as long as all of them together.
        each = price(entry.model, characters[label] // requests[label] // CHARS_PER_TOKEN, limit or 0)
        return None if each is None or (each and not limit) else each * requests[label]

    return [Estimate(label, count, cached[label], requests[label], cost(label)) for label, count in samples.items()]

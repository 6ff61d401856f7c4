"""What a submission would take, for `--dry-run`. Nothing is asked, judged or stored."""

from collections import Counter
from dataclasses import dataclass

from orchestrator.generation.environment import shaping_values
from orchestrator.generation.library import listing, price
from orchestrator.generation.prompts import messages_for, shorter_key
from orchestrator.generation.token_limits import CHARS_PER_TOKEN, token_limit, turn_chars
from orchestrator.store.reader import Reader
from orchestrator.submissions.submission import Submission


@dataclass(frozen=True)
class Estimate:
    model: str
    samples: int
    cached: int  # replies that are stored already
    requests: int  # or episodes
    max_cost: float | None  # US dollars if every reply ran to its limit; None where that or the price is unknown
    max_repair_requests: int = 0  # if every sample used every round. `max_cost` counts them


def estimate(store: Reader, submission: Submission) -> list[Estimate]:
    generation, suites = submission.spec.generation, {suite.name: suite for suite in submission.suites}
    entries = generation.by_label if generation else {}
    samples, cached, requests, characters = (Counter[str]() for _ in range(4))
    asked, rounds = set(), submission.spec.feedback_rounds
    all_characters = Counter[str]()
    for sample in submission.samples:
        samples[sample.model] += 1
        if generation is None or sample.request is None:
            continue
        suite, entry = suites[sample.suite], entries[sample.model]
        messages = messages_for(generation, entry, suite, suite.by_id[sample.task_id])
        all_characters[sample.model] += (size := sum(len(message["content"]) for message in messages))
        shorter = shorter_key(entry, messages, sample.number, shaping_values(entry))
        if sample.text is not None or store.find_reply(sample.request, shorter):
            cached[sample.model] += 1
        elif sample.request not in asked:
            asked.add(sample.request)
            requests[sample.model] += 1
            characters[sample.model] += size

    def cost(label: str, count: int, prompt_characters: int) -> float | None:
        if not count:
            return 0.0
        entry = entries[label]
        limit = token_limit(entry) or listing(entry.model).get("max_output_tokens")
        # Priced as one mean request: some models charge more for a prompt as long as all of them together.
        tokens = prompt_characters // count // CHARS_PER_TOKEN
        each = entry.price.of(tokens, 0, limit or 0) if entry.price else price(entry.model, tokens, limit or 0)
        return None if each is None or (each and not limit) else each * count

    def most(label: str) -> float | None:
        """Which repair turns are stored already cannot be told without judging, so all of them count."""
        costs, count = [cost(label, requests[label], characters[label])], samples[label]
        if label in entries and (agent := entries[label].agent):  # an episode may pass its limit by one reply
            return None if costs[0] is None or agent.max_cost is None else costs[0] + agent.max_cost * requests[label]
        for number in range(1, rounds + 1):
            costs.append(cost(label, count, all_characters[label] + count * number * turn_chars(entries[label])))
        return None if None in costs else sum(one or 0.0 for one in costs)

    agents = {label for label, entry in entries.items() if entry.agent}
    return [
        Estimate(label, count, cached[label], requests[label], most(label), count * rounds * (label not in agents))
        for label, count in samples.items()
    ]

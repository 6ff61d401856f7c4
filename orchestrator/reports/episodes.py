"""An episode in words."""

from orchestrator.generation.reply import Ending
from orchestrator.records.episodes import Turn, commands_in
from orchestrator.records.runs import Try
from orchestrator.reports.text import count, dollars

_ENDINGS = {
    Ending.FINISHED: "ended when the model stopped",
    Ending.STEPS: "ended at its limit of steps",
    Ending.COST: "ended at its limit of cost",
    Ending.CONTEXT: "ended at the model's limit of tokens",
    Ending.TIME: "ended at its limit of time",
    None: "has not ended",
}
ROLES = {"system": "System prompt", "user": "Sent to the model", "assistant": "The model"}


def is_episode(one: Try) -> bool:
    return bool(one.turns or (one.reply and one.reply.ending))


def summary(one: Try) -> str:
    reply = one.reply
    steps = reply.steps if reply else commands_in(one.turns)
    after = "" if steps is None else f", after {count(steps, 'command')}"
    cost = f" It cost {dollars(reply.cost)}." if reply and reply.cost is not None else ""
    return f"The episode {_ENDINGS[reply.ending if reply else None]}{after}.{cost}"


def spending(turn: Turn) -> str:
    """Empty where nothing is known."""
    counts = {"in": turn.prompt_tokens, "cached": turn.cached_tokens, "out": turn.completion_tokens}
    tokens = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
    return "; ".join(filter(None, [tokens and f"tokens: {tokens}", "" if turn.cost is None else dollars(turn.cost)]))

"""Setting a reply's reasoning apart from its answer, so that only the answer is scored."""

import math

from orchestrator.extraction.chat import is_handed_in, split_reasoning
from orchestrator.generation.endings import is_refusal
from orchestrator.generation.reply import Reasoning, Reply
from orchestrator.generation.token_limits import CHARS_PER_TOKEN
from orchestrator.records.samples import CUT_OFF


def set_apart(reply: Reply) -> Reply:
    """Where the provider did not count the reasoning, it gets the share of the tokens that it has of the characters."""
    answer, thought = split_reasoning(reply.text, reply.finish_reason == CUT_OFF)
    apart, tokens, _ = reply.reasoning or Reasoning("", 0, False)
    text = "\n\n".join(dict.fromkeys(filter(None, (apart.strip(), thought))))
    finished = reply.finish_reason != CUT_OFF and not is_refusal(reply.finish_reason) and not reply.calls
    if text and finished and "```" not in answer and is_handed_in(text, answer):
        answer = f"{text}\n\n{answer}".strip("\n")
    if tokens or not text:
        return reply._replace(text=answer, reasoning=Reasoning(text, tokens, False) if tokens else None)
    rate = reply.completion_tokens / (len(text) + len(answer)) if reply.completion_tokens else 1 / CHARS_PER_TOKEN
    return reply._replace(text=answer, reasoning=Reasoning(text, math.ceil(round(rate * len(text), 6)), True))

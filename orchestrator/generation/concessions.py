"""Giving way to a server that refuses what we send by default: a seed, or a generous limit on tokens."""

import re
from dataclasses import dataclass

from orchestrator.generation.faults import ContextError, RequestError

_SEED = re.compile(r"seed\b", re.IGNORECASE)
_LIMIT = re.compile(r"max_?(completion_?|new_|output_?)?tokens|maximum tokens|request too large", re.IGNORECASE)
_LEAST = 1024


@dataclass
class Concessions:
    """What one model's server has refused so far."""

    no_seed: bool = False
    no_limit: bool = False  # the server then allows what is left of its context
    most_tokens: int | None = None

    def limit(self, wanted: int | None) -> int | None:
        return None if self.no_limit or wanted is None else min(wanted, self.most_tokens or wanted)

    def make(self, fault: RequestError, status: object, sent_seed: bool, limit: int | None, needs_limit: bool) -> bool:
        """Whether the request is now worth sending again. `limit` is the one that was sent, if it was our choice."""
        if sent_seed and status in (400, 422) and _SEED.search(str(fault)):
            self.no_seed = True
        elif limit is None or status not in (400, 402, 413, 422, 429):
            return False
        elif isinstance(fault, ContextError) and not needs_limit:
            self.no_limit = True
        elif _LIMIT.search(str(fault)) and limit > _LEAST:
            # A number in a complaint about the limit itself is mostly the largest that is allowed.
            named = [int(n) for n in re.findall(r"\b\d{4,7}\b", str(fault)) if status in (400, 422)]
            allowed = max((n for n in named if _LEAST <= n < limit), default=limit // 2)
            self.most_tokens = limit // 2 if isinstance(fault, ContextError) else allowed
        elif _LIMIT.search(str(fault)) and status in (400, 422) and not needs_limit:
            self.no_limit = True
        else:
            return False
        return True

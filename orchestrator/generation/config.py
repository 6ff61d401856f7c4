"""How a model is to be asked. All of it is stored with the run, so none of it may be a secret."""

import re
from collections import Counter
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from gauntlet_workers.contract import Frozen
from orchestrator.generation.reply import Reply
from orchestrator.suites.model import Prompt

VARIABLE = re.compile(r"\$\{(\w+)\}")
SECRET_NAME = re.compile(r"(^|[-_])(key|apikey|secret|password|credentials|authorization|cookie|token)$", re.I)
_OURS = {"model", "messages", "n", "stream", "api_base", "base_url", "temperature", "max_tokens", "seed", "timeout"}


Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(Frozen):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None  # None: as `input`

    def of(self, prompt_tokens: int, cached_tokens: int, completion_tokens: int) -> float:
        saved = 0 if self.cached_input is None else (self.input - self.cached_input) * min(cached_tokens, prompt_tokens)
        return (self.input * prompt_tokens - saved + self.output * completion_tokens) / 1e6


class Agent(Frozen):
    """The limits of one episode."""

    steps: int = Field(60, gt=0, le=10_000, strict=True)  # commands
    max_cost: Dollars | None = 2.0
    command_timeout: float = Field(300.0, gt=0, le=1e6)
    tools: bool = True  # or else it writes its commands in fences


class ModelEntry(Frozen):
    model: str = Field(min_length=1)
    name: str | None = Field(None, min_length=1)
    api_base: str | None = None
    api_key_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    temperature: float | None = Field(None, ge=0, allow_inf_nan=False)  # None leaves it to the provider
    max_tokens: int | Literal["auto"] | None = "auto"  # None leaves it to the provider
    seed: int | None = 0  # sample n gets seed + n
    concurrency: int = Field(4, gt=0, le=512)
    retries: int = Field(5, ge=0)
    request_timeout: float | None = Field(None, gt=0, le=1e6)  # None: time for the longest reply
    extra: dict[str, JsonValue] = Field(default_factory=dict)
    ignore_env: tuple[str, ...] = ()  # variables whose values do not shape a reply
    prompt: Prompt = Field(default_factory=Prompt)
    agent: Agent | None = None
    script: tuple[str, ...] | None = None  # commands that stand in for a model, to try a suite out
    price: Price | None = None  # outranks the provider's figure and LiteLLM's

    def cost_of(self, reply: Reply) -> float | None:
        if self.price is None or reply.prompt_tokens is None:
            return reply.cost
        return self.price.of(reply.prompt_tokens, reply.cached_tokens or 0, reply.completion_tokens or 0)

    @field_validator("agent", mode="before")
    @classmethod
    def _yes_or_no(cls, agent: Any) -> Any:
        return ({} if agent else None) if isinstance(agent, bool) else agent

    @model_validator(mode="before")
    @classmethod
    def _name_or_keys(cls, data: Any) -> Any:
        if isinstance(data, dict) and "api_key" in data:
            raise ValueError("`api_key` does not belong in a file: name its environment variable in `api_key_env`")
        if isinstance(data, dict) and data.get("script") is not None and not data.get("agent"):
            return data | {"agent": True}
        return {"model": data} if isinstance(data, str) else data

    @field_validator("max_tokens", mode="before")
    @classmethod
    def _a_limit(cls, limit: Any) -> Any:
        """Checked here, so that a mistake gets one message and not one for each form."""
        if limit in (None, "auto") or (str(limit).removesuffix(".0").isdigit() and float(limit) > 0):
            return limit
        raise ValueError("must be a whole number above 0, `auto` or null")

    @field_validator("api_base")
    @classmethod
    def _plain_address(cls, address: str | None) -> str | None:
        if address is not None:
            parts = urlsplit(address)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("must be an address such as http://127.0.0.1:11434")
            if "@" in parts.netloc or any(
                SECRET_NAME.search(pair.partition("=")[0]) for pair in parts.query.split("&")
            ):
                raise ValueError("must hold no password or key, since it is stored: use `api_key_env`")
        return address

    @field_validator("extra")
    @classmethod
    def _plain_extra(cls, extra: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := _OURS & extra.keys():
            raise ValueError(f"`{min(taken)}` cannot be set here")
        _refuse_secrets(extra)
        return extra


def _refuse_secrets(value: JsonValue, key: str = "") -> None:
    if isinstance(value, dict):
        for name, item in value.items():
            _refuse_secrets(item, name)
    elif isinstance(value, list):
        for item in value:
            _refuse_secrets(item, key)
    elif isinstance(value, str) and SECRET_NAME.search(key) and not VARIABLE.search(value):
        raise ValueError(f"`{key}` looks like a secret, and would be stored: write it as ${{VARIABLE}}")


class Generation(Frozen):
    models: tuple[ModelEntry, ...] = Field(min_length=1)
    samples: int = Field(1, gt=0, le=100_000)
    prompt: Prompt = Field(default_factory=Prompt)
    repair: int = Field(0, ge=0, le=100, strict=True)  # the most further tries for a sample
    max_cost: Dollars | None = None  # for all the replies of a run

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        label, count = Counter(self._labels()).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{count} models would be reported as {label!r}: give each its own `name`")
        return self

    @property
    def by_label(self) -> dict[str, ModelEntry]:
        return dict(zip(self._labels(), self.models, strict=True))

    def _labels(self) -> list[str]:
        """An entry's name, else its model; unnamed entries of one model are told apart by what they set differently."""
        labels = []
        for entry in self.models:
            twins = [other for other in self.models if other.model == entry.model and other.name is None]
            differences = [
                f"{key}={getattr(entry, key)}"
                for key in ("api_base", "temperature", "max_tokens", "seed", "extra")
                if any(getattr(other, key) != getattr(entry, key) for other in twins)
            ]
            if entry.agent and any(other.agent != entry.agent for other in twins):
                own = entry.agent.model_dump(exclude_defaults=True)
                differences += ["agent", *(f"{key}={value}" for key, value in own.items())]
            labels.append(entry.name or entry.model + (f" ({', '.join(differences)})" if differences else ""))
        return [
            label + " (scripted)" * (one.script is not None) for label, one in zip(labels, self.models, strict=True)
        ]

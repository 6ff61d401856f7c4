"""Keeping keys and passwords out of a bundle.

A run's settings refuse what is plainly a secret, and its key is cut from all that a model's server says. A file that is
to be published gets this stricter look as well.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from pydantic import JsonValue

from gauntlet_workers.contract import Project, Verdict
from orchestrator.bundles.quotations import Quotations
from orchestrator.generation.config import VARIABLE, Generation, ModelEntry
from orchestrator.generation.environment import is_secret
from orchestrator.records.bundle import BatchRecord, Record, RunRecord, SampleRecord
from orchestrator.records.spec import RunSpec

MARK = "${REDACTED}"  # settings take nothing but a variable in a secret's place
_SHORTEST = 4  # of a setting's value that is also looked for in messages
_SHORTEST_KEY = 16  # a shorter one, such as "dummy", may well be a word of a program
_OPEN_HEADERS = {
    "accept",
    "content-type",
    "user-agent",
    "http-referer",
    "x-title",
    "anthropic-beta",
    "anthropic-version",
}
_OPEN_PARAMETERS = {"api-version", "api_version", "version"}
_SCHEME = re.compile(r"(bearer|basic|token)?\s*", re.IGNORECASE)
_SECRETS_IN_TEXT = re.compile(
    r"""(?<=://)[^\s/@"']+(?=@)"""  # a user and a password
    r"|(?<=\bBearer )[\w.~+/=-]{8,}"
    r"|\b(?:(?:sk|xai|pplx|nvapi)-|(?:gsk|hf|ghp)_|AIza|AKIA)[\w*-]{16,}"
)
_PARAMETER = re.compile(r"""([?&]([\w.-]+)=)[^\s&"']+""")


class Redactor:
    def __init__(self, spec: RunSpec, known: Sequence[str], left_out: Mapping[str, Project]) -> None:
        """`known` are a project's secrets, which a reply may repeat. `left_out` are projects, by suite."""
        self._quotations = cache(lambda suite: Quotations(left_out[suite]) if suite in left_out else None)
        self.changed = bool(known)
        self._secrets: set[str] = set()  # of the settings
        self._labels: dict[str, str] = {}
        models = spec.generation.models if spec.generation else ()
        named = {entry.api_key_env for entry in models}
        values = [value.strip() for name, value in os.environ.items() if name in named or is_secret(name)]
        keys = {value for value in (*values, *known) if len(value) >= _SHORTEST_KEY and not os.path.exists(value)}
        self._keys = sorted(keys, key=len, reverse=True)
        generation = spec.generation and self._generation(spec.generation)
        self._spec = spec.but(generation=generation, warnings=list(map(self._text, spec.warnings)))

    def record(self, record: Record) -> Record:
        """Suites are left as they are."""
        if isinstance(record, SampleRecord) and record.tries[0].turns and (quoted := self._quotations(record.suite)):
            record = quoted.removed_from(record)
        match record:
            case RunRecord():
                return record.but(settings=self._spec)
            case SampleRecord() | BatchRecord() if self._is_suspect(record):
                fields = self._texts(record.model_dump(mode="json"))
                assert isinstance(fields, dict)
                if isinstance(record, SampleRecord):
                    kept = {"suite": record.suite, "task_id": record.task_id}
                    fields |= kept | {"model": self._labels.get(record.model, record.model)}
                return record.model_validate(fields)
        return record

    def _is_suspect(self, record: SampleRecord | BatchRecord) -> bool:
        if isinstance(record, SampleRecord) and record.model in self._labels:
            return True
        line = record.model_dump_json()
        return Verdict.UNJUDGED in line or any(json.dumps(key, ensure_ascii=False)[1:-1] in line for key in self._keys)

    def _generation(self, generation: Generation) -> Generation:
        models = [self._entry(entry) for entry in generation.models]
        twins = len({entry.model for entry in models}) < len(models)
        if twins and models != list(generation.models):  # their labels quote the settings that tell them apart
            for place, (label, entry) in enumerate(generation.by_label.items()):
                if models[place] != entry and not entry.name and label != entry.model:
                    self._labels[label] = f"{entry.model} #{place + 1}"
                models[place] = models[place].but(name=self._labels.get(label, label).removesuffix(" (scripted)"))
        return generation.but(models=models)

    def _entry(self, entry: ModelEntry) -> ModelEntry:
        query = parse_qsl(urlsplit(entry.api_base or "").query)
        address = entry.api_base and self._text(entry.api_base)
        self._secrets |= {value for name, value in query if name.lower() not in _OPEN_PARAMETERS}
        return entry.but(api_base=address, extra=self._setting(entry.extra, "", False))

    def _setting(self, value: JsonValue, key: str, secret: bool) -> JsonValue:
        if isinstance(value, dict):
            headers = key.lower().endswith("headers")
            return {
                name: self._setting(
                    item, name, secret or is_secret(name) or (headers and name.lower() not in _OPEN_HEADERS)
                )
                for name, item in value.items()
            }
        if isinstance(value, list):
            return [self._setting(item, key, secret) for item in value]
        if not isinstance(value, str):
            return value
        if secret and not _SCHEME.fullmatch(VARIABLE.sub("", value)):
            self._secrets |= {value, repr(value)[1:-1], value.split()[-1]}
            self.changed = True
            return MARK
        return self._text(value)

    def _texts(self, value: JsonValue) -> JsonValue:
        """A program's and a model's words lose only keys. Our own and a provider's errors may hold any secret."""
        if isinstance(value, dict):
            if value.get("verdict") == Verdict.UNJUDGED:
                value = value | {"message": self._text(str(value["message"]))}
            return {name: self._texts(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._texts(item) for item in value]
        return self._without(self._keys, value) if isinstance(value, str) else value

    def _text(self, text: str) -> str:
        secrets = sorted((one for one in self._secrets if len(one) >= _SHORTEST and one != MARK), key=len, reverse=True)
        clean = _PARAMETER.sub(_parameter, text)
        clean = _SECRETS_IN_TEXT.sub(lambda found: found[0] if VARIABLE.search(found[0]) else MARK, clean)
        self.changed |= clean != text
        return self._without([*self._keys, *secrets], clean)

    def _without(self, secrets: list[str], text: str) -> str:
        for secret in secrets:
            if secret in text:
                text, self.changed = text.replace(secret, MARK), True
        return text


def _parameter(found: re.Match[str]) -> str:
    return found[0] if found[2].lower() in _OPEN_PARAMETERS or VARIABLE.search(found[0]) else found[1] + MARK

"""Finding keys and passwords in a project, and blanking them.

detect-secrets knows the tokens of many services. Its rules for names and for entropy would flag much of a lexer or a
table of numbers, so ours take their place.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from gauntlet_workers.contract import Project
from orchestrator.suites.model import Suite

ALLOWED = "pragma: allowlist secret"  # detect-secrets' own mark, on a line that only looks like one
_UNUSED_PLUGINS = ("Public IP (ipv4)", "Private Key", "Basic Auth Credentials")
_VALUE = r"[\w+/=.~-]"
_SUSPECT = re.compile(rf"{_VALUE}{{16}}|://|pass|pwd|secret|key|cred| -u", re.IGNORECASE | re.ASCII)
_LINE = re.compile(r"[^\n]{1,2000}")
_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(.{0,16000}?)(?:END [A-Z0-9 ]{0,20}PRIVATE KEY|\Z)", re.DOTALL
)
_TOKEN = re.compile(
    r"\b(?:(?:sk|xai|pplx|nvapi|xapp)-|(?:gsk|hf|r8|npm|github_pat|dckr_pat|dop_v1|whsec|shpat|sk_test)_|AIza|ya29\.|hvs\.)"
    r"[\w-]{16,}+"
    rf"|(?<=\bBearer ){_VALUE}{{16,}}+|(?<=\bBasic ){_VALUE}{{16,}}+|(?<=://)[\w-]{{16,}}+(?=@)"
    r"|(?<=/webhooks/)\d++/[\w-]{16,}+"
)
_IN_AN_ADDRESS = re.compile(
    r"://[^\s/:@\"']*+:([^\s/\"']+)@|\bcurl\b.{0,200}? (?:-u|--user)[ =][\"']?[^\s:]++:([^\s\"']++)"
)
_NAMED = re.compile(
    r"(?P<name>(?:passw(?:or)?d|passphrase|(?<=[_.-])pass|pwd|secret|token|key|auth|credentials?|\bsig|signature)"
    r"(?:[_-]\w{1,20})?\d?)(?:\(\w*\)|\*\d+)?[\"']?(?:\s*+(?P<sign>[:?]?=>?|:|/|>)\s*+|\s++)"
    r"(?:(?P<quote>[\"'])(?P<quoted>[^\"'\n]{6,500})(?P=quote)|(?P<bare>[^\s\"'&;<]{6,500}+))",
    re.IGNORECASE,
)
_A_PASSWORD = re.compile(r"(?:passw(?:or)?d|passphrase|pass|secret)\d?", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"^[$%<{(\[@]|\$[{(]|^(.)\1*$|^(?:password|secret|changeme|pass|pwd|none|null|true|false)$|your", re.I
)
_CODE = re.compile(r"\.(f\d*|for|ftn|fpp|fypp|inc|fi|fh|c|h|cc|cpp|hpp|py|js|md|rst|tex|html)$", re.IGNORECASE)


class Secret(NamedTuple):
    file: str
    line: int
    value: str


def secrets_in(project: Project) -> list[Secret]:
    texts = {name: content.decode("latin-1") for name, content in project.files.items() if b"\0" not in content}
    texts |= {"--test": project.test or "", "--build": project.build or ""}
    texts["--run"] = "\n".join(run.command for run in project.runs)
    return [
        Secret(name, text.count("\n", 0, start) + 1, text[start:end])
        for name, text in texts.items()
        for start, end in sorted(set(_spans(text, name)))
    ]


_QUOTING = ("task", "reference", "start")


def without_secrets(suite: Suite) -> Suite:
    """With a project's secrets blanked in its files, and in the statements and references that quote them."""
    if suite.project is None or not (found := secrets_in(suite.project)):
        return suite
    tasks = [
        task.but(**{key: _blanked(text, found) for key in _QUOTING if (text := getattr(task, key, None))})
        for task in suite.tasks
    ]
    return suite.but(project=blanked(suite.project, found), tasks=tasks)


def blanked(project: Project, found: list[Secret]) -> Project:
    """Each keeps its length, and so the columns of fixed form. A password that is a plain word stays in other files."""

    def clean(name: str, text: str) -> str:
        return _blanked(text, [one for one in found if one.file == name or _is_random(one.value)])

    if not found:
        return project
    files = {name: clean(name, content.decode("latin-1")).encode("latin-1") for name, content in project.files.items()}
    runs = [run.but(command=clean("--run", run.command)) for run in project.runs]
    builds = {name: (own := getattr(project, name)) and clean("--build", own) for name in ("build", "rebuild")}
    return project.but(files=files, test=project.test and clean("--test", project.test), runs=runs, **builds)


def _blanked(text: str, found: list[Secret]) -> str:
    for value in sorted({one.value for one in found if one.value in text}, key=len, reverse=True):
        # A plain word only where it is a value, since it may be a variable's name as well.
        lead = "" if _is_random(value) else r"(?:(?<=[\"':=>])|(?<=[:=] )|(?<=word ))"
        text = re.sub(lead + re.escape(value), "x" * len(value), text)
    return text


def _spans(text: str, file: str) -> Iterator[tuple[int, int]]:
    for key in _PRIVATE_KEY.finditer(text):
        yield from (
            part.span() for part in re.compile(r"(?<![\w+/])(?!x{16})[\w+/=]{16,}").finditer(text, *key.span(1))
        )
    is_code = bool(_CODE.search(PurePosixPath(file).name))
    for line in _LINE.finditer(text):
        if _SUSPECT.search(line[0]) and ALLOWED not in line[0]:
            yield from ((line.start() + start, line.start() + end) for start, end in _in_line(line[0], is_code))


def _in_line(line: str, is_code: bool) -> Iterator[tuple[int, int]]:
    if re.search(r"\d", line) or re.search("[A-Z]{20}|_[A-Za-z]{30}", line):
        for pattern in _of_services():
            for found in pattern.finditer(line):
                # Without the name or the quotes that some of its rules take along.
                word = max(
                    re.compile(rf"{_VALUE}++(?::{_VALUE}++)?").finditer(line, *found.span()),
                    key=lambda one: len(one[0]),
                )
                end = re.compile(r"[\w-]*+").match(line, word.end())
                if (
                    end
                    and not line[word.start() - 1 : word.start()].isalnum()
                    and len(word[0]) >= 20
                    and _is_no_name(word[0])
                ):
                    yield word.start(), end.end()
    yield from (found.span() for found in _TOKEN.finditer(line) if _is_random(found[0]))
    for found in _IN_AN_ADDRESS.finditer(line):
        if not _PLACEHOLDER.search(found[found.lastindex or 0]):
            yield found.span(found.lastindex or 0)
    for found in _NAMED.finditer(line):
        part = "quoted" if found["quote"] else "bare"
        value = found[part]
        is_password = _A_PASSWORD.fullmatch(found["name"]) and found["sign"] and " " not in value
        in_address = "://" in line[: found.start()]
        if _PLACEHOLDER.search(value) or (
            is_code and part == "bare" and not in_address and "!" not in line[: found.start()]
        ):
            continue
        if _is_random(value) or (is_password and (part == "quoted" or not is_code)):
            yield found.span(part)


def _is_no_name(value: str) -> bool:
    return not re.fullmatch(r"(?:AP|AKC)(?:[A-Z\d]++|[a-zA-Z]++)", value)  # Artifactory's rule fits many a Fortran name


def _is_random(value: str) -> bool:
    """Whether it is one long word in which letters, digits and cases keep changing, unlike a name or a number."""
    kinds = [re.sub(r"[A-Z](?=[a-z]{2})", lambda one: one[0].lower(), part) for part in re.split(r"[\W_]++", value)]
    changes = sum(max(0, len(re.findall(r"[a-z]++|[A-Z]++|\d++", part)) - 1) for part in kinds)
    is_number = re.fullmatch(r"[-+.,\deEdD]++", value)
    return len(value) >= 12 and not re.search(r"[\s()]", value) and not is_number and changes >= max(4, len(value) / 8)


@cache
def _of_services() -> list[re.Pattern[str]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector

    kinds: dict[str, type] = get_mapping_from_secret_type_to_class()
    plugins = [
        one() for name, one in kinds.items() if name not in _UNUSED_PLUGINS and issubclass(one, RegexBasedDetector)
    ]
    return [pattern for plugin in plugins for pattern in plugin.denylist]

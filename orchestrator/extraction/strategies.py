"""The six strategies. Five are simple on purpose: the extraction study measures what they lose."""

import re
from enum import StrEnum
from typing import assert_never

from gauntlet_workers.contract import Language
from orchestrator.extraction import edits, fortran, python, python_script
from orchestrator.extraction.blocks import TAGS, split
from orchestrator.extraction.chat import answers
from orchestrator.suites.wanted import Wanted


class Strategy(StrEnum):
    RAW = "raw"
    PROMPT_BODY = "prompt+body"
    FIRST_FENCE = "first_fence"
    ALL_FENCES = "all_fences"
    SMART = "smart"
    AUTO = "auto"


_PLAIN = Wanted()
_FENCE = {
    language: re.compile(rf"```(?:{'|'.join(sorted(tags))})?[ \t]*+\r?\n(.*?)```", re.DOTALL | re.IGNORECASE)
    for language, tags in TAGS.items()
}
_DEFINITION = {
    Language.PYTHON: re.compile("def "),
    Language.FORTRAN: re.compile(r"\b(?:program|module|subroutine|function)[ \t]++[a-z]", re.IGNORECASE),
}


def extract(
    reply: str,
    strategy: Strategy,
    language: Language,
    prefix: str = "",
    entry_point: str | None = None,
    wanted: Wanted = _PLAIN,
    cut_off: bool | None = None,
) -> str:
    """The program in `reply`; blank if there is none.

    `prefix` is the code that the prompt asked to have continued. Only `auto` looks at `wanted`, and at whether the
    reply was `cut_off`, if that is known.
    """
    match strategy:
        case Strategy.RAW:
            return reply
        case Strategy.PROMPT_BODY:
            return _continued(prefix, reply)
        case Strategy.FIRST_FENCE:
            fence = _FENCE[language].search(reply)
            return fence[1] if fence else reply
        case Strategy.ALL_FENCES:
            return _all_fences(reply, language)
        case Strategy.SMART:
            program = _all_fences(reply, language)
            return program if _DEFINITION[language].search(program) else _continued(prefix, reply)
        case Strategy.AUTO:
            programs = (_auto(text, language, prefix, entry_point, wanted) for text in answers(reply, cut_off))
            return next(filter(None, programs), "")
        case _:
            assert_never(strategy)


def _continued(prefix: str, reply: str) -> str:
    return prefix + reply if reply.strip() else ""


def _all_fences(reply: str, language: Language) -> str:
    return "\n".join(_FENCE[language].findall(reply) or [reply])


def _auto(answer: str, language: Language, prefix: str, entry_point: str | None, wanted: Wanted) -> str:
    if wanted.tree is not None:
        return edits.patch_of(answer, wanted.tree)
    blocks = split(answer, language, wanted.form, documented=wanted.around is not None)
    match language:
        case Language.FORTRAN:
            return fortran.source(blocks, prefix, entry_point, wanted)
        case Language.PYTHON:
            return python_script.script(blocks) if wanted.script else python.program(blocks, prefix, entry_point)
        case _:
            assert_never(language)

"""Plainly wrong versions of a procedure, by which its tests and runs are tried."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from gauntlet_workers.fortran.brackets import emptied
from gauntlet_workers.fortran.outline import NAME, Clause, Role
from orchestrator.authoring.from_project.asides import halts
from orchestrator.authoring.from_project.positions import Written
from orchestrator.authoring.from_project.procedures import Procedure, Source
from orchestrator.authoring.from_project.seeded_faults import LOOP, Edit, bounds, has_derived_operand

_OPPOSITES = {"+": "-", "-": "+", "*": "/", "/": "*", "**": "*", ".true.": ".false.", ".false.": ".true."}
_OPPOSITES |= {"<": ">", "<=": ">", ">": "<", ">=": "<", "==": "/=", "/=": "==", ".eq.": ".ne.", ".ne.": ".eq."}
_OPPOSITES |= {".lt.": ".gt.", ".le.": ".gt.", ".gt.": ".lt.", ".ge.": ".lt."}
_ARITHMETIC = re.compile(r"(?<=[\w).])(?<!\d[edq])(?<!\d\.[edq])(?<![a-z]\.)(?:\*\*|[-+*]|/(?![/=)]))")
_TRUTH = re.compile(r"[<>]=?|[=/]=|\.(?:eq|ne|[lg][te]|true|false)\.")
_CONVERGENCE = re.compile(r"(?:if|dowhile)\(.*(?:abs\(|norm|tol|eps)")
_PLAIN = re.compile(r"\d++$")
_BOOKKEEPING = re.compile(r"call\w*?(?:debug|flush|barrier)")


class Mutant(NamedTuple):
    line: int  # in the file
    changed: str  # what that line then reads
    text: str  # of the whole procedure


def mutants(procedure: Procedure, source: Source, reached: Sequence[Clause], seed: int) -> list[Mutant]:
    """The statements take turns, so that the first few are spread over the body."""
    rng, turns = random.Random(f"{seed} {procedure.file} {procedure.name}"), []
    lines = source.lines[procedure.first_line - 1 : procedure.last_line]
    converges = any(_CONVERGENCE.match(clause.code) for clause in procedure.body)
    for clause in reached:
        part = Written.of_clause(clause, source)
        own = [changed for edit in _edits(clause, part, converges) if (changed := part.replaced(*edit))] if part else []
        turns.append(rng.sample(own, len(own)))
    rng.shuffle(turns)
    found = []
    for number, text in dict.fromkeys(one for turn in zip_longest(*turns) for one in turn if one):
        at = number - procedure.first_line
        found.append(Mutant(number, " ".join(text.split()), "\n".join([*lines[:at], text, *lines[at + 1 :]])))
    return found


def _edits(clause: Clause, written: Written, converges: bool) -> Iterator[Edit]:
    """An iteration that `converges` mends a small fault by itself, and need not reach its limit.

    A loop that starts below its grid covers a halo, whose outer cells may never be read.
    """
    code = clause.code
    if clause.role is Role.ACTION and LOOP.match(code):
        is_limit = converges and re.search(r"=[01],(?:\d++$|\w*(?:max|iter))", code)
        yield from () if is_limit or re.search(r"=\w++-\w++,[^,]*+$", code) else bounds(clause, written, [[clause]])
    elif clause.role is Role.ACTION and code.startswith("call"):
        yield from [] if halts(clause) or _BOOKKEEPING.match(code) else [(0, len(code), "continue")]
    elif clause.role is Role.ACTION and re.match(r"(?:else)?if\(|dowhile\(|where\(", code):
        yield from _opposites(_TRUTH, code, 0)
    elif clause.role is Role.ASSIGNMENT and "=>" not in emptied(code):
        start = (
            next(at for at, char in enumerate(code) if char == "=" and code[:at].count("(") == code[:at].count(")")) + 1
        )
        own = [
            *_opposites(_TRUTH, code, start),
            *([] if has_derived_operand(clause) else _opposites(_ARITHMETIC, code, start)),
        ]
        owner = clause.scope.owner(target := re.split(r"[(%=]", code)[0])
        type_ = owner.types.get(target, "") if owner and "%" not in code[:start] else ""
        if _PLAIN.match(code, start):
            own.append((start, len(code), str(int(code[start:]) + 1)))
        elif (
            not converges
            and type_ in ("real", "doubleprecision", "complex")
            and re.search(NAME, re.sub(r"[\d.]\w*+", "", code[start:]))
        ):
            own.append((start, len(code), f"1.01*({written.text(start, len(code))})"))
        is_update = code[: start - 1] in code[start:] and re.search(rf"\b{re.escape(target)}\b", code[start:])
        yield from own + [(0, len(code), "continue")] * bool(is_update or not (own or converges))


def _opposites(pattern: re.Pattern[str], code: str, start: int) -> Iterator[Edit]:
    return ((*found.span(), _OPPOSITES[found[0]]) for found in pattern.finditer(code, start))

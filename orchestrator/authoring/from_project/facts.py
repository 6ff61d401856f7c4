"""What an answer cannot guess of a procedure's body, and can be told without its statements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gauntlet_workers.fortran.brackets import first_group, item_spans
from gauntlet_workers.fortran.declarations import defines_constants, entities_of, specification, words_of
from gauntlet_workers.fortran.outline import NAME, Clause, Role, ScopeKind
from gauntlet_workers.grading.run_text import Number
from orchestrator.authoring.from_project.asides import halts, is_output
from orchestrator.authoring.from_project.branches import working
from orchestrator.authoring.from_project.context import fenced
from orchestrator.authoring.from_project.interface import whole
from orchestrator.authoring.from_project.positions import Written
from orchestrator.authoring.from_project.procedures import Procedure, Source

_LITERAL = re.compile(r"(?<![\w$])(?<!\d\.)(?:\d++\.(?![a-z]{2,3}\.)\d*+|\.\d++|\d++)(?:[edq][-+]?\d++)?+")
_NO_VALUES = re.compile(r"^\d++ |\bgo ?to\b.*|\bdo \d++|\b(?:kind|err|end|fmt|unit) ?= ?\d++|(?<=\w) ?, ?(?:8|16) ?\)")
_COMMONPLACE = frozenset({0, 1, 2, 3, 4, 0.5, 0.25})
_OF_THE_LANGUAGE = frozenset({"", "no", "yes", "old", "new", "unknown", "replace", "read", "write", "formatted"})
_MOST_CALLS = 2


def values_in(text: str) -> set[float]:
    return {Number.of(one).value for one in _LITERAL.findall(text.lower())}


@dataclass(frozen=True)
class Facts:
    procedure: Procedure
    source: Source
    sources: Sequence[Source]
    shown: str  # its interface and comments

    def paragraphs(self, outside: set[str]) -> list[str]:
        """`outside` are the names that the code around it defines."""
        sentences = [
            _sentence("It uses the numbers", [*self.numbers.values()]),
            _sentence("It uses the texts", self._texts()),
            *(_sentence(f"It may set `{name}` to", codes) for name, codes in self.codes.items()),
            _sentence("Outside itself it sets", sorted({name for name, _ in self._assigned()} & outside - self._own)),
            _sentence("It calls", self._calls()),
        ]
        parts = {
            "It has these constants and saved values:": fenced(self.constants) if self.constants else "",
            "It writes these, where `...` is a value that it works out:": "\n".join(self._outputs()),
            "It is called like this:": fenced(calls) if (calls := self._call_sites()) else "",
        }
        told = [f"{lead}\n{part}" for lead, part in parts.items() if part]
        return [*told, *filter(None, [" ".join(filter(None, sentences))])]

    @cached_property
    def statements(self) -> list[Clause]:
        """Without those that halt the program, which no test can pass through."""
        return [one for one in working(self.procedure) if not halts(one) and one.code != "return"]

    @cached_property
    def constants(self) -> list[str]:
        """Its own declarations that give a value, and its formats."""
        clauses, known = (*self.procedure.head, *self.procedure.body), set(re.findall(NAME, self.shown.lower()))
        items = specification([one for one in clauses if one.role not in (Role.ACTION, Role.ASSIGNMENT)])
        chosen = [
            item.first
            for item in items
            if item.first.scope.kind is not ScopeKind.INTERFACE_BODY
            and (_gives_values(item.first) or item.first.code.startswith(("data", "format(", "namelist/")))
            and not (item.names and item.names <= known and defines_constants(item.first))
        ]
        return [line for one in chosen for line in whole([one], self.source, comments=False).values()]

    @cached_property
    def numbers(self) -> dict[float, str]:
        """The bare ones that its comments do not give."""
        found, known = {}, _COMMONPLACE | values_in(self.shown)
        for clause in (*self.statements, *(one for one in self.procedure.head if one.role is Role.STATEMENT_FUNCTION)):
            is_io = re.search(r"\b(?:write|print|read|open|close|rewind|flush) ?[(*\d]", clause.statement.text)
            is_jump = re.fullmatch(r"if\(.*\)\d++,\d++,\d++", clause.code) or re.search(
                r"\bstop\b", clause.statement.text
            )
            text = first_group(clause.code)[0] if is_io or is_jump else _NO_VALUES.sub(" ", clause.statement.text)
            for literal in _LITERAL.findall(text) if not is_io or clause.code.startswith("if(") else ():
                if (value := Number.of(literal).value) not in known:
                    found[value] = re.sub(r"[edq][-+]?0++$", "", literal)
        return dict(sorted(found.items()))

    @cached_property
    def codes(self) -> dict[str, list[str]]:
        """The small numbers to which it sets a status, and which its comments do not give."""
        scope, found = self.procedure.scope, dict[str, set[int]]()
        for name, value in self._assigned():
            if name in (*scope.dummies, scope.result) and re.fullmatch(r"-?\d{1,9}", value):
                found.setdefault(name, set()).add(int(value))
        known = {0, *values_in(self.shown)}
        only_codes = {
            name for name in found if all(re.fullmatch(r"-?\d++", own) for one, own in self._assigned() if one == name)
        }
        new = {
            name: [str(code) for code in sorted(found[name]) if abs(code) not in known] for name in sorted(only_codes)
        }
        return {name: codes for name, codes in new.items() if codes and scope.types.get(name, "integer") == "integer"}

    @cached_property
    def _own(self) -> set[str]:
        scopes = {one.scope for one in (*self.procedure.head, *self.procedure.body)}
        common = words_of(one for one in self.procedure.head if one.code.startswith("common"))
        return {name for one in scopes for name in (*one.types, *one.dummies, one.name)} - common

    def _assigned(self) -> Iterator[tuple[str, str]]:
        for clause in (one for one in self.statements if one.role is Role.ASSIGNMENT):
            name = re.split(r"[(%=\[]", clause.code)[0]
            yield name, clause.code.removeprefix(f"{name}=")

    def _texts(self) -> list[str]:
        told = {one.statement for one in working(self.procedure) if is_output(one) or halts(one)}
        strings = (text for one in self.statements if one.statement not in told for text in one.statement.strings)
        return sorted({f"'{text}'" for text in strings if text.lower() not in _OF_THE_LANGUAGE})

    def _calls(self) -> list[str]:
        called = (found[1] for one in self.statements if (found := re.match(rf"call({NAME})(?![%\w])", one.code)))
        return sorted(set(called) - self._own) if len(self.statements) > 1 else []

    def _outputs(self) -> list[str]:
        told = []
        for clause in filter(is_output, self.statements):
            written, code = Written.of_clause(clause, self.source), clause.code
            if written is None:
                told += ["- " + ", ".join(f"`'{text}'`" for text in clause.statement.strings)]
                continue
            start = len("write()") + len(first_group(code)[0]) if code.startswith("write") else len("print")
            spans = [span for span in item_spans(code, start, len(code)) if span[0] < span[1]]
            control = written.text(6, start - 1) if code.startswith("write") else f"*, {written.text(*spans.pop(0))}"
            is_plain = re.compile(rf'(?:""|(?:trim\()?{NAME}(?:%{NAME})*+\)?|//)++').fullmatch
            values = [written.text(*span) if is_plain(code[span[0] : span[1]]) else "..." for span in spans]
            told.append(f"- to `({control})`: {', '.join(f'`{value}`' for value in values) or 'no value'}")
        return list(dict.fromkeys(told))

    def _call_sites(self) -> list[str]:
        """Only where the comments leave an argument unnamed."""
        own, comments = self.procedure, self.comment_words
        if set(own.scope.dummies) <= set(comments) or len(own.scope.dummies) < 2:
            return []
        call = re.compile(rf"(?:^call|(?<![\w%])){re.escape(own.name)}\(")
        sites = (
            written.text(
                found.end() - len(own.name) - 1, found.end() + len(first_group(clause.code[found.end() - 1 :])[0]) + 1
            )
            for source in self.sources
            for other in source.procedures
            if other.name != own.name and not own.host
            for clause in other.body
            if clause.role in (Role.ACTION, Role.ASSIGNMENT) and (found := call.search(clause.code))
            if (written := Written.of_clause(clause, source))
        )
        return [*dict.fromkeys(sites)][:_MOST_CALLS]

    @cached_property
    def comment_words(self) -> list[str]:
        fixed = r"|^[cC*].*" if self.source.form == "fixed" else ""
        comments = re.findall(rf"(?m)(?:!(?!\$).*{fixed})", self.shown)
        return re.findall(NAME, " ".join(one[1:] for one in comments).lower())


def _gives_values(clause: Clause) -> bool:
    own = (clause.code[start:stop] for _, (start, stop) in entities_of(clause))
    return any(re.search(r"=(?!>null)|/", re.sub(r"^\w++\([^()]*+\)", "", one)) for one in own)


def _sentence(lead: str, listed: Sequence[str]) -> str:
    return f"{lead} {', '.join(f'`{one}`' for one in listed)}." if listed else ""

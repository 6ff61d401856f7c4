"""Whether a prompt can hold what an answer needs. No rule can be sure of that, so these err towards leaving out."""

import re

from gauntlet_workers.fortran.outline import NAME, Clause, Role
from gauntlet_workers.grading.run_text import Number
from orchestrator.authoring.from_project.asides import is_output
from orchestrator.authoring.from_project.context import Context
from orchestrator.authoring.from_project.facts import Facts
from orchestrator.authoring.from_project.objections import Objection, Why

_FREE_STATEMENTS = 8  # beyond these, each needs a word of comment
_MOST_NUMBERS, _FEW_LETTERS, _MOST_CRYPTIC = 8, 2, 3
# A word of comment explains two operations. A bare constant takes two words, and the first few operations none.
_FREE_OPERATIONS, _OPERATIONS_A_WORD, _OF_A_CONSTANT = 4, 2, 4
_OPERATION = re.compile(r"(?<=[\w).])(?<!\d[ed])(?:\*\*|[-+*/<>])(?!\d++[,):])|\.[lg][te]\.")
_FILLERS = re.compile(r"an?|the|o[fnr]|i[ns]|at|to|for|from|by|and|are|its?|this|that|with|as")
_WELL_KNOWN = frozenset(
    {0.75, 1.5, 12, 16, 24, 26, 28, 29, 31, 32, 64, 128, 180, 255, 256, 273.15, 360, 365, 366, 1024}
)
_WELL_KNOWN |= {1440, 3600, 86400}
# A short procedure whose name is made of these, and of the names in its interface, needs no comment.
_PLAIN_WORDS = re.compile(
    r"abs|add|all|any|append|arg(?:max|min)|area|array|average|avg|axpy|by|char(?:acter)?|clamp|compare|complex|copy"
    r"|count|cross|cube|cumsum|dec(?:rement)?|det(?:erminant)?|diag(?:onal)?|diff(?:erence)?|dist(?:ance)?|div(?:ide)?"
    r"|dot|double|empty|eq(?:uals?)?|even|factorial|fib(?:onacci)?|fill|first|from|gcd|ge|get|gt|half|has|identity"
    r"|inc(?:rement)?|int(?:eger)?|inv(?:erse)?|is|last|lcm|le|len(?:gth)?|lerp|logical|lower|lt|mat(?:rix|mul|vec)?"
    r"|max(?:imum)?|mean|median|min(?:imum|us)?|mul(?:tiply)?|ne|neg(?:ate|ative)?|norm(?:ali[sz]e)?|odd|of|plus"
    r"|positive|pow(?:er)?|prime|prod(?:uct)?|real|reverse|scalar|scale|set|size|sort|squares?|string|sub(?:tract)?|sum"
    r"|swap|thrice|times|to|total|trace|transpose|triple|twice|upper|values?|vec(?:tor)?|zero|[a-z]|[sdq]p"
)
_KNOWN_TYPES = re.compile(r"c_|mpi_|ieee_|\w+_type$(?<=(?:team|lock|vent)_type)")


def unfairness(facts: Facts, context: Context) -> Objection | None:
    statements, own = facts.statements, facts.procedure
    words = [*facts.comment_words, *context.about]
    fitted = [
        text
        for value, text in facts.numbers.items()
        if len(Number.of(text).digits.rstrip("0")) > 1 and value not in _WELL_KNOWN
    ]
    codes = next((codes for codes in facts.codes.values() if len(codes) > 1), [])
    if len(fitted) > 1 or len(facts.numbers) > _MOST_NUMBERS or codes:
        listed = ", ".join((codes or [*facts.numbers.values()])[:_MOST_NUMBERS])
        return Objection(Why.UNEXPLAINED_NUMBERS, f"Give the formula or the meaning of {listed} in a comment.")
    if _says_too_little(facts, words) if words else not _is_plainly_named(facts, context):
        return Objection(
            Why.UNDOCUMENTED, f"Say in a comment what it computes and how, at {own.file}:{own.first_line}."
        )
    if names := _unexplained_arguments(facts, set(words)):
        return Objection(Why.UNEXPLAINED_ARGUMENTS, f"Say in a comment what these mean: {', '.join(names)}.")
    if 2 * sum(map(is_output, statements)) > len(statements):
        return Objection(Why.MOSTLY_OUTPUT)
    if unknown := _unknown_types(facts, context):
        return Objection(Why.UNKNOWN_TYPE, f"No source of its own has {unknown[0]}.")
    return over_budget(context)


def over_budget(context: Context) -> Objection | None:
    return Objection(Why.OVER_BUDGET, f"Give --budget {context.needs}.") if context.needs else None


def _says_too_little(facts: Facts, words: list[str]) -> bool:
    """Work on integers and text has few right forms, where a formula has many."""

    def is_formula(clause: Clause) -> bool:
        owner = clause.scope.owner(target := re.split("[(%=]", clause.code)[0])
        is_exact = owner and owner.types.get(target) in ("integer", "character", "logical")
        return not is_exact if clause.role is Role.ASSIGNMENT else clause.code.startswith(("if(", "elseif(", "call"))

    operations = sum(len(_OPERATION.findall(one.code)) for one in facts.statements if is_formula(one))
    telling = [word for word in words if not _FILLERS.fullmatch(word) and word not in facts.procedure.name.split("_")]
    constants = _OF_A_CONSTANT * len(facts.numbers.keys() - _WELL_KNOWN)
    is_long = len(facts.statements) > _FREE_STATEMENTS + len(words)
    return is_long or operations + constants > _FREE_OPERATIONS + _OPERATIONS_A_WORD * len(telling)


def _is_plainly_named(facts: Facts, context: Context) -> bool:
    name = facts.procedure.name
    known = set(re.findall(NAME, facts.shown.lower())) - {name} | context.names - {name}
    parts = [part for part in re.split(r"[_\d]++", name) if part]
    rest = "_".join(part for part in parts if not _PLAIN_WORDS.fullmatch(part))
    is_plain = any(len(part) > 1 and _PLAIN_WORDS.fullmatch(part) for part in parts)
    return (
        is_plain
        and len(facts.statements) <= _FREE_STATEMENTS
        and (not rest or rest in known or set(rest.split("_")) <= known)
    )


def _unexplained_arguments(facts: Facts, words: set[str]) -> list[str]:
    """Integers that choose among cases, or else many that have a letter or two for a name."""
    scope, declared = facts.procedure.scope, facts.shown.lower().split("\n")
    # A comment beside a declaration need not repeat the name.
    beside = (
        line
        for line, below in zip(declared, [*declared[1:], ""], strict=True)
        if "!" in line or re.match(r"\s*![!<]", below)
    )
    above = (
        line
        for line, over in zip(declared[1:], declared, strict=False)
        if "::" in line and over.lstrip().startswith("!")
    )
    explained = words | {word for line in (*beside, *above) if "::" in line for word in re.findall(NAME, line)}
    unnamed = [name for name in scope.dummies if name not in explained and name != "*"]
    code = "\n".join(one.code for one in facts.procedure.body if one.role is Role.ACTION)
    selectors = [
        name
        for name in unnamed
        if re.search(rf"selectcase\({name}\)\ncase\(-?\d", code)
        or len(set(re.findall(rf"\({name}(?:==|\.eq\.)(-?[1-9]\d*+)\)", code))) > (len(name) <= _FEW_LETTERS)
    ]
    cryptic = [name for name in unnamed if len(name) <= _FEW_LETTERS]
    return selectors or (cryptic if len(cryptic) > _MOST_CRYPTIC else [])


def _unknown_types(facts: Facts, context: Context) -> list[str]:
    """Only those whose parts it uses."""
    scope, body = facts.procedure.scope, " ".join(one.code for one in facts.statements)
    typed = (
        (found[1], name)
        for one in facts.procedure.head
        if (found := re.match(rf"(?:type|class)\(({NAME})\)", one.code))
        for name in re.findall(NAME, one.code.rpartition("::")[2])
    )
    used = [
        type_
        for type_, name in typed
        if name in (*scope.dummies, scope.result) and re.search(rf"{name}(?:\([^()]*+\))?%", body)
    ]
    return [type_ for type_ in used if type_ not in context.names and not _KNOWN_TYPES.match(type_)]

"""The features that Fortran 2018 lists as obsolescent or deleted, as far as the source shows them for certain."""

import re
from collections.abc import Iterator, Sequence

from gauntlet_workers.fortran.brackets import emptied
from gauntlet_workers.fortran.outline import NAME, Clause, Role, ScopeKind, declaration

_STAR_LENGTH = "a length written as CHARACTER*n"
_ALTERNATE_RETURN = "an alternate return"
# Each is matched at the start of a clause.
_FEATURES = {
    role: {feature: re.compile(pattern) for feature, pattern in features.items()}
    for role, features in {
        Role.ACTION: {
            "an arithmetic IF": r"if\(.*\)\d++,\d++,\d++$",
            "a labelled DO": r"do\d",
            "a computed GO TO": r"goto\(",
            "an assigned GO TO": r"goto[a-z]",
            "ASSIGN": r"assign\d++to",
            "PAUSE": r'pause(?:\d*+|(?:"")++)$',
            "FORALL": r"forall\(",
            _ALTERNATE_RETURN: r"return.|call.*[(,]\*\d++[,)]",
        },
        Role.HEADING: {
            "BLOCK DATA": r"blockdata",
            _STAR_LENGTH: r"[a-z_]*character\*",
            _ALTERNATE_RETURN: r"[a-z_]{0,40}subroutine.*[(,]\*[,)]",
            "a character function of assumed length": r"[a-z_]*character\((?:len=)?\*\)",
        },
        Role.DECLARATION: {_STAR_LENGTH: r"character\*"},
        Role.COMPONENT: {_STAR_LENGTH: r"character\*"},
        Role.ATTRIBUTE: {"COMMON": r"common", "EQUIVALENCE": r"equivalence\("},
        Role.SPECIFICATION: {"ENTRY": r"entry", _STAR_LENGTH: r"implicit(?:.*,)?character\*"},
        Role.STATEMENT_FUNCTION: {"a statement function": r""},
    }.items()
}
# Those that are not also generic names.
_SPECIFIC_NAME = re.compile(
    r"(?<![\w%$])(alog|alog10|amax0|amax1|amin0|amin1|amod|cabs|ccos|cexp|clog|csin|csqrt|dabs|dacos|dasin|datan|datan2"
    r"|dcos|dcosh|ddim|dexp|dint|dlog|dlog10|dmax1|dmin1|dmod|dnint|dsign|dsin|dsinh|dsqrt|dtan|dtanh|float|iabs|idim"
    r"|idint|idnint|ifix|isign|max0|max1|min0|min1|sngl)\("
)
_LOOP = re.compile(rf"do,?({NAME})=")
_ALIAS = re.compile(rf"(?<![\w$])({NAME})=>")


def obsolescent(clauses: Sequence[Clause]) -> Iterator[tuple[Clause, str]]:
    """Each use of such a feature, with its name."""
    own = {name for clause in clauses for name in _names_given(clause)}
    for clause in clauses:
        for feature, pattern in _FEATURES.get(clause.role, {}).items():
            if pattern.match(clause.code):
                yield clause, feature
        if clause.statement.hollerith:
            yield clause, "a Hollerith constant"
        if clause.role is Role.ATTRIBUTE and clause.late and clause.code.startswith("data"):
            yield clause, "DATA among executable statements"
        if _counts_in_reals(clause):
            yield clause, "a DO loop with a real variable"
        if _assumes_result_length(clause):
            yield clause, "a character function of assumed length"
        for name in _SPECIFIC_NAME.findall(clause.code):
            if name not in own:
                yield clause, f"the specific intrinsic name {name.upper()}"


def _names_given(clause: Clause) -> list[str]:
    """The names to which a clause may give a meaning of the program's own."""
    if clause.role in (Role.ACTION, Role.ASSIGNMENT):
        return _ALIAS.findall(clause.code)
    if clause.role is Role.HEADING:
        return [clause.scope.name, clause.scope.result, *clause.scope.dummies]
    if entities := declaration(clause.code).entities:
        # Old programs declare the types of the intrinsics that they call, so only an array is surely their own.
        scope = clause.scope
        external = "external" in clause.code or clause.code.startswith(("character", "procedure"))
        return [name for name in entities if external or name in scope.arrays or clause.role is Role.COMPONENT]
    if clause.code.startswith(("intrinsic", "parameter")):
        return []
    return re.findall(NAME, clause.statement.text)


def _counts_in_reals(clause: Clause) -> bool:
    loop = _LOOP.match(clause.code) if clause.role is Role.ACTION else None
    owner = clause.scope.owner(loop[1]) if loop else None
    return bool(loop and owner and owner.types.get(loop[1]) in ("real", "doubleprecision"))


def _assumes_result_length(clause: Clause) -> bool:
    if clause.role is not Role.DECLARATION or clause.scope.kind is not ScopeKind.PROCEDURE:
        return False
    declared = declaration(clause.code)
    rest = declared.entities.get(clause.scope.result)
    if declared.type != "character" or rest is None:
        return False
    return rest.endswith("*(*)") or (declared.selector in ("*", "len=*") and "*" not in emptied(rest))

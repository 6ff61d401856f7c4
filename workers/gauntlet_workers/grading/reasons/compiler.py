"""The reason for a failed build, from its first error."""

import re
from dataclasses import dataclass, replace

from gauntlet_workers.contract import Compiler, SourceForm
from gauntlet_workers.fortran.lexer import FIXED_WIDTH, code_of, fixed_line, is_fixed_comment, out_of_column
from gauntlet_workers.grading.reasons.compile_reasons import COMPILE_REASONS
from gauntlet_workers.grading.reasons.flang import FLANG_COMPILE_REASONS
from gauntlet_workers.grading.reasons.reason import OTHER, first_match

_LONGEST = 600  # of a message or source line: bounds the cost of matching
_QUOTES = str.maketrans(dict.fromkeys("\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}`", "'"))
_ECHO = re.compile(r" *+\d*+ \|")
_PLACE = re.compile(r"\S*?\.f(?:90)?:(\d{1,9}):(?:[\d-]++:)?\s*+", re.IGNORECASE)
_IN_ANSWER = re.compile(r"""(?:error: loc\(")?(?:\S*/)?main\.f(?:90)?"?:\d""", re.IGNORECASE)
_ERROR = re.compile(r"(?:f951: )?(?:(?:Fatal )?Error: |(?=internal compiler error))(.*)")
_LINKER = re.compile(
    r"undefined reference to '.*|multiple definition of|relocation (?:truncated|overflow)|ld returned \d+ exit status"
)
_WARNING = re.compile(r"(?:f951: )?(?:Warning|note):")
_SEQUENCE_NUMBER = re.compile(r"[A-Za-z ]{0,6}\d{2,8}\s*+")  # in columns 73 to 80
_UNIT_END = re.compile(r"end ?(?:(?:program|module|subroutine|function)\b.*)?$")

_MARKUP = re.compile(r"```|~~~|#{1,6} |\*\*\w|<[|/]?\w+\|?>")
_PROSE = re.compile(
    rf"{_MARKUP.pattern}|"
    r"(?:[a-z][\w'-]*+[,.:]? ){3}.*[.:]$|(?:here|sure|certainly)\b[^=]*$"
)
_WORDS = re.compile(r"(?:^| )(?:[a-z]++ ){6}")  # more in a row than any statement has
_STRING_BEGINS = re.compile(r"""&|[,(=] ?["']""")  # one that is continued is not emptied
_BRACKETS = re.compile(r"\w\[[^\]*:]*+\]")  # a coarray is declared with `*` or `:` in them
_NAMED = re.compile(r"'(\w+?)_?'")  # the linker adds the underscore
_FOREIGN = re.compile(
    r"^(?:\} ?)?(?:while|for|foreach|elif|elsif|def|switch|until|repeat|int|float|bool|string|let|var)\b(?! ?=)"
    r"|^(?:break|end ?(?:while|for)|else ?:)$|^return\b.|^//|[-+*]=|!=|&&|\|\||\w(?:\+\+|--)$|[{}]$|\w\[[^\]]*\]"
    r"|[\w)] (?:mod|div|and|or|in) [\w(]|[\w)] ?% ?[\d(]|[\w)] % \w|\.mod\.|^if\b.*:$|\bif ?\(not |\? .* : "
)
_HEADING = re.compile(r"(?:[\w()=*, ]* )?(?:function \w+ ?\(|subroutine \w+)")
_DECLARATION = re.compile(r"(?:integer|real|logical|character|complex|double precision)\b")
_HEADING_NAME = re.compile(r"\bfunction (\w++) ?\(")
_ENTITY = re.compile(r"\b([a-z]\w*+) ?(\([^)]*+\)?)?(?: ?=[^,]*+)?")
_SUBSCRIPTED = re.compile(r"\b(\w++) ?\((?![^()]*:)")
_ONE_SUBSCRIPT = re.compile(r'\b(\w++)(?= ?\(((?:[^():,"]|\([^()]*+\))++)\))')
_UNSUBSCRIPTED = re.compile(r"\b(\w++)(?! ?\()")
_SUBSCRIPTED_RESULT = re.compile(r"\b(?:trim|adjustl|adjustr|repeat) ?\([^()]*+\)\(")
_VAGUE = re.compile(r"Syntax error in (?:PRINT|WRITE|READ)|Expected expression|Alternate RETURN")
# gfortran reads `s(1)` as a call if it is the scalar's first use, and objects only to what else is done with `s`.
_TAKEN_FOR_FUNCTION = re.compile(
    r"is not a variable|^PROCEDURE attribute conflicts|requires an argument list|cannot have an initializer"
    r"|^undefined reference|intrinsic at \(1\) must be CHARACTER|^Syntax error in argument list"
)
# flang indents the lines of source that it shows.
_FLANG_NOTE = re.compile(
    r"(?:error: loc\(\")?\S+?\"?:(\d{1,9}):\d++\)?: (error: |because: |(?=\S+ not yet implemented))(.*)"
)
_FLANG_CRASH = re.compile(
    r"PLEASE submit a bug report|fatal internal error|LLVM ERROR|error: .*(?:[Ll]owering|verification)"
)
_FLANG_TAKEN_FOR_FUNCTION = re.compile(
    r"is not a variable|to procedure|callable procedure|not be a procedure|as data|^A dummy procedure|^undefined ref"
)
_IO = re.compile(r"(?:if ?\(.*?\) ?)?(?:print|read|write)\b(?! ?=)")
_BLOCK_EDGE = re.compile(r"else\b|elseif\b|case\b|end ?(?:if|do|select|block|where|function|subroutine|program)\b")
_BLOCK_IF = re.compile(r"(?:\w+ ?: ?)?if ?\(.*\) ?then$")
_CALLED = re.compile(r"\b(\w++) ?\(")
# Those that make tempting names for variables.
_INTRINSICS = frozenset(
    re.findall(
        r"\w+",
        "abs all any ceiling char count digits dim exp floor fraction huge index int kind len len_trim log max maxloc "
        "maxval merge min minloc minval mod modulo pack product range rank real repeat scale scan shape sign size "
        "spread sqrt sum transpose trim verify",
    )
)
# gfortran lacks these only under `-std`.
_GNU_INTRINSICS = frozenset(
    re.findall(
        r"\w+",
        "abort and besj0 besj1 dcmplx dconjg derf dfloat dimag dreal etime exit flush getarg getenv iargc imag irand "
        "isnan lnblnk loc lshift or rand rshift sizeof sleep srand system time xor",
    )
)


@dataclass(frozen=True)
class _Diagnostic:
    message: str
    line: int | None
    in_answer: bool = False


def errors_in_answer(diagnostics: str) -> list[tuple[int, str]]:
    """The line and the words of each error that either compiler, or a rule of ours, places in the answer's own file."""
    errors = [*_errors(diagnostics), *_flang_errors(diagnostics)]
    return [(error.line, error.message) for error in errors if error.line and error.in_answer]


def compile_reason(
    diagnostics: str, program: str, form: SourceForm = SourceForm.FREE, compiler: Compiler = Compiler.GFORTRAN
) -> str:
    """Why the compiler or the linker refused `program`."""
    flang = compiler is Compiler.FLANG
    errors, table = (
        (_flang_errors(diagnostics), FLANG_COMPILE_REASONS) if flang else (_errors(diagnostics), COMPILE_REASONS)
    )
    if not errors:
        return OTHER
    first = errors[0]
    reason = first_match(table, first.message)
    written = [line[:_LONGEST] for line in program.split("\n")]
    if form is SourceForm.FIXED:
        if columns := _column_reason(written, first.line):
            return columns
        written = [_fixed_code(line) for line in written]
    lines = [code_of(line, keep_not_equal=True) for line in written]
    last = max((number for number, line in enumerate(lines, 1) if line), default=0)
    ended = bool(_UNIT_END.match(lines[last - 1]))
    if flang:
        return _refined_for_flang(reason, errors, lines, last, ended)
    if reason == "cut_off":
        return "unbalanced_block" if ended and lines[last - 1].count("program") else reason
    ran_out = any(first_match(COMPILE_REASONS[:1], error.message) == "cut_off" for error in errors)
    # A statement that is cut in two draws a complaint of its own before the end of the file does.
    if ran_out and first.line is not None and first.line >= last and not (ended and reason == "unbalanced_block"):
        return "cut_off"
    statement = lines[first.line - 1] if first.line and first.line <= len(lines) else ""
    return _refined(reason, first.message, statement, lines)


def _column_reason(lines: list[str], number: int | None) -> str | None:
    """The reason, if it is that fixed form's columns were not kept. `number` is the first error's line."""
    misfits = [code_of(line) for line in out_of_column(lines)]
    if misfits:
        return "not_fortran" if all(map(_PROSE.match, misfits)) else "wrong_source_form"
    line = lines[number - 1] if number and number <= len(lines) else ""
    fields = fixed_line(line)
    if fields is None or _SEQUENCE_NUMBER.fullmatch(line, fields.column + FIXED_WIDTH):
        return None
    return "line_too_long" if code_of(line[fields.column :]) != code_of(fields.code) else None


def _fixed_code(line: str) -> str:
    if is_fixed_comment(line):
        return ""
    fields = fixed_line(line)
    return fields.code if fields else line


def _errors(diagnostics: str) -> list[_Diagnostic]:
    errors: list[_Diagnostic] = []
    line, in_answer = None, False
    for whole in diagnostics.split("\n"):
        text = whole[:_LONGEST].translate(_QUOTES)
        if _ECHO.match(text):
            continue
        if place := _PLACE.match(text):
            line, in_answer, text = int(place[1]), bool(_IN_ANSWER.match(text)), text[place.end() :]
        if error := _ERROR.match(text):
            errors.append(_Diagnostic(error[1], line, in_answer))
            line = None
        elif _WARNING.match(text):
            line = None
        elif "warning:" not in text and (link := _LINKER.search(text)):
            errors.append(_Diagnostic(link[0], None))
    return errors


def _flang_errors(diagnostics: str) -> list[_Diagnostic]:
    errors: list[_Diagnostic] = []
    for whole in diagnostics.split("\n"):
        text = whole[:_LONGEST].translate(_QUOTES)
        if note := _FLANG_NOTE.match(text):
            if note[2] != "because: ":
                errors.append(_Diagnostic(note[3], int(note[1]), bool(_IN_ANSWER.match(text))))
            elif errors and len(errors[-1].message) < _LONGEST:
                errors[-1] = replace(errors[-1], message=f"{errors[-1].message}: {note[3]}")
        elif _FLANG_CRASH.match(text):
            errors.append(_Diagnostic("internal compiler error", None))
        elif not text.startswith(" ") and "warning:" not in text and (link := _LINKER.search(text)):
            errors.append(_Diagnostic(link[0], None))
    return errors


def _refined(reason: str, message: str, statement: str, lines: list[str]) -> str:
    """gfortran has one message for many mistakes. The statement that it points at tells them apart."""
    if reason == "line_too_long":
        before_strings = _STRING_BEGINS.split(statement)[0]
        return "not_fortran" if _WORDS.search(before_strings) or _MARKUP.match(statement) else reason
    if reason == "link_error" and message.split("'")[1:2] in ([f"{name}_"] for name in _GNU_INTRINSICS):
        return "nonstandard"
    if reason == "unknown_procedure" and message.split("'")[1] in _GNU_INTRINSICS.difference(
        _HEADING_NAME.findall("\n".join(lines))
    ):
        return "nonstandard"
    if reason == "needs_coarrays":
        return "foreign_syntax" if _BRACKETS.search(statement) else reason
    if _TAKEN_FOR_FUNCTION.search(message):
        named = set(_NAMED.findall(message) if message.count("'") == 2 else re.findall(r"\w++", statement))
        # A number that only the linker misses was meant as a function.
        if named & _subscripted_scalars(lines, strings_only=reason == "link_error"):
            return "bad_subscript"
    if reason == "unknown_procedure":
        name = message.split("'")[1]
        return "missing_interface" if name in _HEADING_NAME.findall("\n".join(lines)) else reason
    if message.endswith("requires a scalar LOGICAL expression"):
        whole = set(_UNSUBSCRIPTED.findall(statement))
        return "rank_mismatch" if ":" in statement or whole & _declared(lines, arrays=True) else reason
    if reason not in ("syntax", "bad_declaration", OTHER) and not _VAGUE.match(message):
        return reason
    if _HEADING.match(statement) and message.startswith(("Unclassifiable", "Syntax error in data")):
        return "misplaced_procedure"
    return _by_statement(reason, statement, lines)


def _refined_for_flang(reason: str, errors: list[_Diagnostic], lines: list[str], last: int, ended: bool) -> str:
    """Its parser names only the token that it wanted, and may blame an open block's first line."""
    message, number = errors[0].message, errors[0].line
    statement = lines[number - 1] if number and number <= len(lines) else ""
    if reason == "cut_off":
        in_program = any(line.startswith(("end program", "endprogram")) for line in lines[: last - 1])
        if ended and (in_program or "program" in lines[last - 1]):
            return "misplaced_procedure" if in_program else "unbalanced_block"
        return reason
    if reason in ("syntax", "unbalanced_block"):
        later = [first_match(FLANG_COMPILE_REASONS, error.message) for error in errors]
        if _PROSE.match(statement):
            return "not_fortran"
        if not ended and ("cut_off" in later or (number or 0) >= last) and _is_sound_until_its_end(errors, lines, last):
            return "cut_off"
        if _HEADING.match(statement) and message == "expected '=>'":
            return "misplaced_procedure"
        if not _FOREIGN.search(statement):
            if _BLOCK_EDGE.match(statement) or (_BLOCK_IF.match(statement) and "unbalanced_block" in later):
                return "unbalanced_block"
            if reason == "unbalanced_block":
                return "misplaced_procedure" if "contains" in lines[:number] and message.endswith("END'") else reason
        reason = _by_statement(reason, statement, lines)
        return "bad_io_statement" if reason == "syntax" and _IO.match(statement) and "expected" in message else reason
    named = set(_NAMED.findall(message)[:1]) & set(re.findall(r"\w++", "\n".join(lines)))
    if _FLANG_TAKEN_FOR_FUNCTION.search(message):
        suspects = named or set(re.findall(r"\w++", statement))
        if suspects & _subscripted_scalars(lines, strings_only=reason == "link_error"):
            return "bad_subscript"
    if message.startswith("No explicit type") and named & set(_CALLED.findall(statement)):
        if _SUBSCRIPTED_RESULT.search(statement):
            return "bad_subscript"
        if not statement.startswith(tuple(named)):
            return "missing_interface" if named & set(_HEADING_NAME.findall("\n".join(lines))) else "unknown_procedure"
    if message.startswith("Assignment to constant") and named & _INTRINSICS:
        return "name_clash"
    if reason == "control_flow" and message.startswith(("RETURN with", "Label")):
        return "foreign_syntax" if statement.startswith("return") else "bad_format" if _IO.match(statement) else reason
    return "bad_io_statement" if message.startswith("Must have CHARACTER") and "advance" in statement else reason


def _is_sound_until_its_end(errors: list[_Diagnostic], lines: list[str], last: int) -> bool:
    """Whether all of flang's complaints are about the last line, or about blocks that were left open."""
    blamed = {error.line for error in errors if error.line and error.line < last}
    return all(_BLOCK_IF.match(lines[line - 1]) or _HEADING.match(lines[line - 1]) for line in blamed)


def _by_statement(reason: str, statement: str, lines: list[str]) -> str:
    """For a message that says little more than that the statement is wrong."""
    if _DECLARATION.match(statement) and not _HEADING.match(statement):
        return "bad_declaration"
    if _PROSE.match(statement):
        return "not_fortran"
    if _FOREIGN.search(statement):
        return "foreign_syntax"
    scalars = _declared(lines, arrays=False) - _declared(lines, arrays=True)
    scalars -= set(_HEADING_NAME.findall("\n".join(lines)))
    if misused := scalars.intersection(_SUBSCRIPTED.findall(statement)):
        return "name_clash" if misused & _INTRINSICS else "bad_subscript"
    return "bad_subscript" if _SUBSCRIPTED_RESULT.search(statement) else reason


def _subscripted_scalars(lines: list[str], *, strings_only: bool) -> set[str]:
    """The scalars that are given one subscript somewhere, and are not the name of a function."""
    strings = _declared([line for line in lines if line.startswith("character")], arrays=False)
    scalars = strings if strings_only else _declared(lines, arrays=False)
    others = _declared(lines, arrays=True).union(_HEADING_NAME.findall("\n".join(lines)), _INTRINSICS)
    uses = (use for line in lines if not _DECLARATION.match(line) for use in _ONE_SUBSCRIPT.findall(line))
    return {name for name, subscript in uses if name in scalars and subscript not in strings} - others


def _declared(lines: list[str], *, arrays: bool) -> set[str]:
    """The names that are declared, in any scope, as arrays or else as scalars."""
    names: set[str] = set()
    for line in filter(_DECLARATION.match, lines):
        attributes, _, entities = line.rpartition("::")
        for name, bounds in _ENTITY.findall(entities):
            if "external" not in attributes and arrays == bool(bounds or "dimension" in attributes):
                names.add(name)
    return names

"""flang's wording for the reasons. As with gfortran's, the first that fits wins."""

from gauntlet_workers.grading.reasons.reason import Reason


def _table(patterns: dict[str, tuple[str, ...]]) -> tuple[Reason, ...]:
    """Only for matching: the verdicts and descriptions are in the table of reasons."""
    return tuple(Reason(name, (), "", own) for name, own in patterns.items())


FLANG_COMPILE_REASONS = _table(
    {
        "cut_off": (r"^end of file",),
        "compiler_crash": (r"^internal compiler error|not yet implemented",),
        "no_main_program": (r"undefined reference to '(main|_QQmain)'",),
        "link_error": (r"undefined reference to|multiple definition of|relocation (truncated|overflow)",),
        "unknown_module": (r"Cannot (parse|read|use) module file|^INCLUDE: |not found in module|is PRIVATE in",),
        "unknown_procedure": (r"is not a known intrinsic",),
        "missing_interface": (r"requires? an explicit interface|differs from the implicit type it obtained",),
        "undeclared_name": (
            r"^No explicit type declared|not found in derived type|^(Derived type|Parameter) '\w+' (was )?not found",
            r"not an object of derived type|was used but never defined|must have an explicit EXTERNAL",
        ),
        "name_clash": (
            r"has already been (declared|implicitly declared)|is already (declared|defined)|cannot be re-declared",
            r"^Declaration of '\w+' conflicts|is not an unrestricted specific intrinsic|is ambiguous|is not distinct",
            r"both an explicit type prefix and a RESULT|is use-associated from|^Cannot use-associate|same global name",
            r"dummy procedure without the POINTER attribute|^Assignment to (procedure|subprogram)|Duplicate dummy",
            r"is not a callable procedure|(must|may) not be a procedure|Cannot reference function '\w+' as data",
            r"is not a variable|Cannot change \w+ attribute|is not an object that can appear|declared as a procedure",
            r"Use of '\w+' as a procedure conflicts|may not be both a procedure",
            r"^'\w+' is not (a|an) (procedure|object)",
        ),
        "misplaced_declaration": (r"^misplaced (declaration|USE|IMPORT)|IMPLICIT (NONE )?statement",),
        "misplaced_procedure": (
            r"more than one main program|may not contain an internal",
            r"misplaced statement in the module",
        ),
        "unbalanced_block": (r"^expected '?END(?! of)\b|name mismatch|construct name (required|unexpected)|^ELSE\b",),
        "control_flow": (
            r"\b(EXIT|CYCLE|RETURN)\b|^Label '\w+'|^CASE .* conflicts|^SELECT CASE expression|branch target",
            r"CASE DEFAULT|range is not allowed for LOGICAL",
        ),
        "bad_format": (r"format expression|edit descriptor|Format specifi|not a FORMAT",),
        "bad_io_statement": (
            r"^If .* appears|I/O (control|unit)|specifier|Internal file|\b(READ|WRITE|OPEN|CLOSE) statement",
            r"^(Input|Output) item|in I/O|^Invalid (ADVANCE|STATUS|ACTION|ACCESS|FORM) value",
        ),
        "string_length": (
            r"assumed \(\*\) type parameter|deferred type parameter but is neither|CHARACTER\(\*\)|assumed-length",
            r"length (of )?(one|1)\b|same length|different length",
        ),
        "bad_subscript": (r"substring|is not an array|Subscripts (may|must) (not )?(be|appear only)|zero stride",),
        "bad_allocation": (
            r"\b(DE)?ALLOCATE\b|must have (a )?deferred shape|must have explicit shape|^Argument of ALLOCATED",
            r"MOVE_ALLOC|pointer assignment|is not a pointer|no POINTER or TARGET",
        ),
        "not_constant": (
            r"specification expression|Must be a constant|must be (a )?constant|Automatic data object",
            r"cannot be computed as a constant|must have constant",
        ),
        "read_only_variable": (r"is not definable|Cannot redefine|^Assignment to constant",),
        "procedure_misuse": (
            r"^Cannot call|Recursive call|NON_RECURSIVE|\b(im)?pure\b|\belemental (sub|proc|func)|must have \(\.\.\.\)",
            r"^Cannot use intrinsic",
        ),
        "rank_mismatch": (
            r"matches .*(scalar|rank \d+ array)|has extent \d+|rank-\d+|unacceptable rank|(Too few|fewer) elements",
            r"\brank\b|be (a )?scalar|not conformable|scalar actual argument may not|array .* with a scalar dummy",
        ),
        "wrong_arguments": (
            r"missing mandatory|too many actual arguments|keyword|is not associated with an actual argument",
            r"No specific (function|subroutine)|Structure constructor lacks|Unexpected value in structure",
        ),
        "type_mismatch": (
            r"matches operand types?|operands? (of|must)|Must have \w+ type|bad type|same (declared )?type",
            r"not compatible with|cannot be converted|incompatible",
            r"must be (of )?(type )?(INTEGER|REAL|LOGICAL|CHARACTER)",
            r"could not be converted|^Stop code|type or kind",
        ),
        "constant_out_of_range": (r"too large|overflow|out of range|(upper|lower) bound|must not be zero|by zero",),
        "foreign_syntax": (r"coindexed reference|corank",),
        "bad_declaration": (
            r"is not a supported type|not an enabled type|initiali[sz]|attribute|Implied-shape|Assumed-(shape|size)",
            r"dummy argument|\bkind\b|DATA statement",
        ),
        "syntax": (
            r"^expected |^Unmatched|^Incomplete|^bad character|^obsolete legacy",
            r"^invalid|^Character in fixed|label field",
        ),
    }
)

FLANG_RUNTIME_REASONS = _table(
    {
        "end_of_input": (r"^End of file|after ENDFILE",),
        "record_overflow": (r"^End of record|Internal write overran|Excessive output|past end of fixed-size record",),
        "format_mismatch": (r"edit descriptor|\bFORMAT\b(?!\.)",),
        "bad_read": (
            r"^Bad (character|real|integer|logical|complex|input)|input (overflows|field)|Repeat count|NAMELIST",
        ),
        "recursive_io": (r"^Recursive I/O",),
        "already_allocated": (r"already allocated|base address is not null|Base is not null",),
        "not_allocated": (r"unallocated|not allocated|base (address )?is null|null base|DEALLOCATE of a pointer",),
        "allocation_failed": (r"allocation failed|out of memory|could not allocate|MEM_ALLOCATION",),
        "file_error": (r"errno=|\bunit\b|\bfile\b|\b(OPEN|CLOSE|REWIND|BACKSPACE)\b",),
        "out_of_bounds": (r"mismatching element counts|not conformable|unacceptable operand shapes|extent",),
        "bad_argument": (r"^[A-Z_]+(:| has | with )|\bDIM\b",),
    }
)

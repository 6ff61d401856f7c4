"""The reasons for a compile error. The first that fits wins, so narrow ones stand before broad ones."""

from workers.contract import Verdict
from workers.diagnosis.reason import Reason


def _reason(name: str, description: str, *patterns: str) -> Reason:
    return Reason(name, (Verdict.COMPILE_ERROR,), description, patterns)


COMPILE_REASONS = (
    Reason(
        "cut_off",
        (Verdict.COMPILE_ERROR, Verdict.NO_CODE),
        "The reply or its program stops before the end, often at the token limit.",
        (r"^Unexpected end of file",),
    ),
    _reason("compiler_crash", "gfortran itself failed on this program.", r"^internal compiler error"),
    _reason(
        "no_main_program",
        "The file holds only modules or procedures, and nothing that can be run.",
        r"undefined reference to 'main'",
    ),
    _reason(
        "link_error",
        "A procedure is called that nothing defines, or static data is too large to link.",
        r"undefined reference to|multiple definition of|relocation (truncated|overflow)|ld returned \d+ exit status",
    ),
    _reason(
        "line_too_long",
        "A line is longer than free form allows (132 characters before gfortran 14); continue it with `&`.",
        r"^Line truncated",
    ),
    _reason(
        "unknown_module",
        "`use` or `include` names a module, file or member that does not exist, or is defined only further down.",
        r"(Cannot|Can't) (open|find) (module file|an intrinsic module|included file)|not found in (intrinsic )?module",
        r"Module file '.*' has not been generated|does not exist in intrinsic module",
    ),
    _reason(
        "unknown_procedure",
        "The program calls an intrinsic function that Fortran does not have.",
        r"^Function '\w+' at \(1\) has no IMPLICIT type|declared INTRINSIC at \(1\) does not exist",
    ),
    _reason(
        "missing_interface",
        "A procedure outside the program is used without a declaration; put it after `contains` or in a module.",
        r"Explicit interface required|requires (an )?explicit interface|must have an explicit interface",
        r"^Return type mismatch of function",
    ),
    _reason(
        "undeclared_name",
        "A name has no declaration, which `implicit none` requires, or its type has no such component.",
        r"has no IMPLICIT type|is not a member of|being used before it is defined|has not been declared",
        r"used before it is typed",
    ),
    _reason(
        "name_clash",
        "One name stands for two things, such as the program and a function, or `n` and `N`: case does not count.",
        r"is not appropriate for an expression|cannot have a type|already has basic type|ambiguous reference",
        r"(Procedure|name|Symbol|label|Component|Type name) .*(is |has )?already (been )?(defined|declared|being used)",
        r"(PROGRAM|MODULE) attribute .*conflicts with|attribute conflicts with (PROGRAM|MODULE)",
        r"^(FUNCTION|SUBROUTINE|PROCEDURE|VARIABLE|DERIVED) attribute (of '\w+' )?conflicts with",
        r"attribute conflicts with (PROCEDURE|FUNCTION|SUBROUTINE) attribute",
        r"also the name of the current program unit|has an explicit interface (and must not|from a previous)",
        r"Cannot change attributes of USE-associated|conflicts with (the )?symbol|Duplicate symbol",
        r"RESULT variable at \(1\) must be different|Duplicate construct label|^'\w+' at \(1\) is not a (variable|function)",
        r"is not a VALUE|Unexpected use of subroutine name|same name as|cannot be the same as an intrinsic type",
    ),
    _reason(
        "misplaced_declaration",
        "A declaration follows the first executable statement; declarations come first, or inside a `block`.",
        r"^Unexpected (data declaration|attribute declaration|derived type declaration|USE|IMPLICIT( NONE)?|PARAMETER"
        r"|INTERFACE|IMPORT|COMMON|NAMELIST) statement at",
        r"statement at \(1\) cannot (follow|appear after)|Duplicate IMPLICIT NONE",
    ),
    _reason(
        "misplaced_procedure",
        "A procedure is not after `contains`, or is nested too deeply, or a statement stands outside any procedure.",
        r"in CONTAINS section|CONTAINS statement at \(1\) is already|^Unexpected CONTAINS|Two main PROGRAMs",
        r"^Unexpected .* statement in (MODULE|INTERFACE)|^Unexpected (PROGRAM|MODULE|SUBROUTINE|FUNCTION) statement",
    ),
    _reason(
        "unbalanced_block",
        "An `if`, `do`, `select` or procedure is not closed by its own `end`, or an `else` has no `if ... then`.",
        r"^Expecting END|END [\w ]+ statement expected|^Unexpected (END|ELSE|CASE)|^Expected (label|block name|terminating)",
        r"cannot follow ELSE|Expected a CASE or END SELECT|doesn't match (IF|DO|WHERE) label|^Duplicate ELSE",
    ),
    _reason(
        "control_flow",
        "`exit`, `cycle`, `return`, `case` or a label is used where it is not allowed.",
        r"^(EXIT|CYCLE) statement|Name '\w+' in (EXIT|CYCLE)|Alternate RETURN|^Label \d+|CASE label|DEFAULT CASE",
        r"(in|of) (SELECT )?CASE|SELECT statement|not a valid branch target|Step expression in DO loop at \(1\) cannot",
    ),
    _reason(
        "bad_format",
        "A format is malformed, such as `(I)` without a width or a string without its parentheses.",
        r"format string|in format\b|FORMAT (tag|label|statement)|format (specifi|label)|edit descriptor",
    ),
    _reason(
        "bad_io_statement",
        "A `read`, `write` or `print` is malformed, or has options that do not go together.",
        r"\b(READ|WRITE|PRINT|OPEN|CLOSE|INQUIRE|REWIND|BACKSPACE|FLUSH) statement|\b(ADVANCE|UNIT|IOSTAT|IOMSG)\b(?!')[ =]+(tag|spec|param|not)",
        r"\btag at|I/O|internal (file|unit)|Data transfer element|^Duplicate \w+ specification|List directed format",
    ),
    _reason(
        "string_length",
        "`character(len=*)` is only for arguments and constants, and strings in one array need equal lengths.",
        r"assumed character length|Different CHARACTER lengths|deferred type parameter|Unequal character lengths",
        r"Character length|Character-valued .* must not be assumed length|^Substring|CHARACTER\(\*\) function",
    ),
    _reason(
        "bad_allocation",
        "`allocate`, `deallocate` or `=>` is used on the wrong kind of variable, or an allocatable has a fixed shape.",
        r"Allocate-object|ALLOCATE statement|must have a deferred shape|must be (an? )?(ALLOCATABLE|POINTER)",
        r"has a deferred shape|cannot have a deferred shape|Pointer assignment|Non-POINTER in pointer|in ALLOCATE",
        r"^Allocatable '\w+' at \(1\) cannot|automatic or of deferred shape",
    ),
    _reason(
        "not_constant",
        "A size, length or initial value must be known when compiling; use `allocatable`, or assign it later.",
        r"nonconstant bounds|must have constant (shape|character length)|cannot appear in the expression",
        r"constant expression|initiali[sz]ation expression|Automatic (array|object|character)|must be (a )?constant",
        r"specification expression|Non-constant|Specification function",
    ),
    _reason(
        "read_only_variable",
        "The program assigns to an `intent(in)` argument, a constant or the counter of a running loop.",
        r"variable definition context|cannot be redefined|redefined inside|^Non-variable expression|is PROTECTED",
    ),
    _reason(
        "procedure_misuse",
        "A function is `call`ed, a subroutine is used as a value, or a procedure breaks the rules of `recursive` or `pure`.",
        r"not consistent with the CALL|\bRECURSIVE|\b(im)?PURE\b|\bELEMENTAL\b|requires an argument list",
        r"Invalid procedure argument|as a (function|subroutine)|is not a (function|subroutine)",
    ),
    _reason(
        "rank_mismatch",
        "An array stands where a scalar or another shape is needed, or has the wrong number of subscripts.",
        r"Rank mismatch|(Incompatible|Inconsistent|Different) (ranks|shape)|must be (a )?scalar(?! (LOGICAL|INTEGER))",
        r"must be (an array|of rank)|not conformable|Array index at \(1\) is an array|too few elements|is not an array",
        r"valid dimension index|Shapes for operands|Illegal rank|must have rank|nonzero rank",
    ),
    _reason(
        "wrong_arguments",
        "A call has too many or too few arguments, or a keyword that the procedure does not have.",
        r"Missing actual argument|(Too many|More actual than formal) arguments|Keyword (argument|named)",
        r"(Cannot|Can't) find keyword|Missing keyword name|no specific (function|subroutine)|at least two arguments",
        r"not consistent with a specific intrinsic|(Too many|No initializer for) component|Missing arguments? to",
    ),
    _reason(
        "type_mismatch",
        "Types or kinds do not agree, such as a string for a number, or `==` between logicals in place of `.eqv.`.",
        r"Type mismatch|(Cannot|Can't) convert|^Operands? of|Logicals at \(1\) must be compared|Inconsistent types",
        r"requires a (scalar )?(LOGICAL|numeric)|argument of '\w+' intrinsic|must be (of |a |an )?(scalar )?(type|INTEGER"
        r"|REAL|LOGICAL|CHARACTER|numeric)|array constructor at \(1\) is|same type|Incompatible (type|derived)",
        r"arguments? of '\w+' (intrinsic )?at|Concat operator|Different type kinds",
    ),
    _reason(
        "constant_out_of_range",
        "A constant overflows its kind or divides by zero; large integers need a kind, as in `10000000000_8`.",
        r"too big for its kind|Arithmetic (overflow|underflow|NaN)|Division by zero|(over|under)flows its kind",
        r"exceeds (the )?range|out of (range|bounds)|(shall|must) not be zero|Argument of \w+ at|Result of \w+ ",
    ),
    _reason(
        "bad_declaration",
        "A declaration is malformed, or has an attribute that this variable cannot have.",
        r"is not a DUMMY variable|attribute|in data declaration|(array|CHARACTER|INTENT|length) (specification|declaration)",
        r"\bkind\b|Assumed (size|shape)|initializer|initialization|Bad specification|array spec|dummy argument",
        r"Syntax error in (\w+ )?(declaration|IMPLICIT|DATA|PARAMETER)|Invalid type-spec|formal argument list",
    ),
    _reason(
        "foreign_syntax",
        "A statement borrows from another language: `while`, `for`, `+=`, `!=`, `&&`, `a[i]`, `%` or `mod` as an operator.",
        r"Coarrays? (designator|disabled)",
    ),
    _reason("not_fortran", "Prose or Markdown reached the compiler: look at the extraction."),
    _reason(
        "syntax",
        "A statement is not valid Fortran.",
        r"Syntax error|^Unclassifiable|^Invalid (character|form)|^Missing|^Expect(ed|ing)|^Unexpected|^Unterminated",
        r"\bjunk\b|^Unknown operator|defined operator|^Bad continuation|statement label|^Illegal|^Cannot assign to",
        r"^Name at \(1\) is too long|^Unmatched|^Invalid|not allowed by itself|^Semicolon|^Block label|exponent",
    ),
)

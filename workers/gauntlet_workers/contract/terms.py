"""The units, names and choices from which the other records are made."""

import hashlib
from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MAX_OUTPUT_BYTES = 8 << 20
"""What one test may print, on stdout and on stderr each."""

Seconds = Annotated[float, Field(gt=0, le=1e6)]
Mebibytes = Annotated[int, Field(ge=64, le=1 << 24)]
Cores = Annotated[float, Field(ge=0.01, le=4096)]
Threads = Annotated[int, Field(ge=1, le=48)]  # a sandbox holds 64 processes and threads
Ranks = Annotated[int, Field(ge=1, le=16)]  # each takes three of them
StackMebibytes = Annotated[int, Field(ge=1, le=1 << 20)]
DEFAULT_STACK_MIB = 8  # as in a user's shell
MAX_FILES_OF_A_TEST = 50


def _inside(name: str) -> str:
    parts = name.split("/")
    if len(name.encode()) > 200 or any(part in ("", ".", "..") or not part.isprintable() for part in parts):
        raise ValueError("must be a file's name inside the program's folder, such as data.txt or in/data.txt")
    return name


FileName = Annotated[str, Field(pattern=r"^\w[\w.+-]{0,99}$")]
"""Of a source file. It is an argument of the compiler, so it must not look like an option."""
DataFileName = Annotated[str, AfterValidator(_inside)]

EMPTY_PROGRAM = -1
"""In place of a program's number: the empty program, which is timed to show what start-up alone costs."""


def digest(content: str | bytes | BaseModel) -> str:
    """The name of a piece of content, or of a record's JSON: 128 bits of its SHA-256."""
    if isinstance(content, BaseModel):
        content = content.__pydantic_serializer__.to_json(content, exclude_defaults=True)
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]


class Frozen(BaseModel):
    """An immutable record that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants", defer_build=True)

    def but(self, **changes: object) -> Self:
        """A checked copy with other values. Unlike `model_copy`, it takes along no cached id of the original."""
        return self.model_validate({name: getattr(self, name) for name in type(self).model_fields} | changes)


class Verdict(StrEnum):
    PASSED = "passed"
    WRONG_OUTPUT = "wrong_output"
    COMPILE_ERROR = "compile_error"
    RUNTIME_ERROR = "runtime_error"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    NO_CODE = "no_code"
    UNJUDGED = "unjudged"


class Scoring(StrEnum):
    UPSTREAM = "upstream"
    STRICT = "strict"


class Language(StrEnum):
    FORTRAN = "fortran"
    PYTHON = "python"

    @property
    def main_file(self) -> str:
        """What a program of one file is called."""
        return {Language.FORTRAN: "main.f90", Language.PYTHON: "program.py"}[self]


class Compiler(StrEnum):
    """Each value is the name of its command."""

    GFORTRAN = "gfortran"
    FLANG = "flang"


class Profile(StrEnum):
    """A way to build an answer, which each compiler spells in its own flags."""

    DEFAULT = "default"
    CHECKED = "checked"  # bounds and pointers, poisoned initial values, floating-point traps
    OPTIMISED = "optimised"
    STANDARD = "standard"  # Fortran 2018, with no extensions


class SourceForm(StrEnum):
    FREE = "free"
    FIXED = "fixed"

    @classmethod
    def of(cls, file: str) -> "SourceForm":
        """As compilers tell it, by the extension."""
        return cls.FIXED if file.lower().endswith((".f", ".for", ".ftn", ".fpp")) else cls.FREE


class Compare(StrEnum):
    TYPED = "typed"  # by the type of the expected value
    TOKENS = "tokens"  # expected text is split at white space, and each token is a number or a word
    EXACT = "exact"  # the same text, but for white space at its very end


class Construct(StrEnum):
    """What a task may forbid."""

    GOTO = "goto"
    COMMON = "common"
    EQUIVALENCE = "equivalence"
    IMPLICIT_TYPING = "implicit_typing"
    OBSOLESCENT = "obsolescent"
    QUAD = "quad"

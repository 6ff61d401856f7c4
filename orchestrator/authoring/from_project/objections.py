"""Why a procedure, a file, a fault or a commit gives no task, and what would change that."""

from enum import StrEnum
from typing import NamedTuple


class Why(StrEnum):
    NEVER_CALLED = "no test calls it"
    NOT_BUILT = "the build does not compile its file"
    STOPS = "a test ends the process inside it"
    HAS_COPY = "the build needs another file that holds a copy of it"
    ORIGINAL_FAILS = "the tests fail when it is put back in its place"
    NO_FAULT = "it has no place for a fault"
    # Its judge is too weak.
    STUB_PASSES = "the tests pass without its body"
    EXITS_WITH_0 = "without its body the tests report a failure, and yet exit with 0"
    NO_STUB = "it does not compile without its body"
    UNREACHED = "no test or run reaches some of its branches"
    NAN_PASSES = "the tests let NaN through"
    MISSES_FAULTS = "the tests and runs miss faults that are seeded in it"
    FAULTS_PASS = "the tests pass with each fault"
    MOSTLY_UNREACHED = "no test or run reaches a quarter or more of it"
    # Of a seeded fault, or a commit.
    UNSEEN = "the tests and the shown run pass with it"
    ONLY_SHOWN = "the hidden runs pass with it"
    UNFIT = "it does not compile, meets a limit or fails only at times"
    PASSES_BEFORE = "its tests pass before it"
    FAILS_AFTER = "its tests fail after it, here"
    NOT_TAKEN = "its tree cannot be taken"
    # Its prompt would be unfair.
    UNDOCUMENTED = "its comments say too little of what it does"
    UNEXPLAINED_ARGUMENTS = "nothing says what its arguments mean"
    UNEXPLAINED_NUMBERS = "it has constants that no comment explains"
    MOSTLY_OUTPUT = "its messages and formats would give its body away"
    UNKNOWN_TYPE = "it takes a type that the project does not define"
    OVER_BUDGET = "what it uses does not fit in the prompt"


class Objection(NamedTuple):
    why: Why
    advice: str = ""

"""Recipes for the tasks that read strings."""

from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from benchmarks.generators.humaneval.recipe import AROUND_LETTERS, LONGEST, PRINTABLE, Draw, Recipe

NUMERALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
PLANETS = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"]
RICH_IN_VOWELS = ascii_letters + 3 * "aeiouAEIOU"
ANGLES = str.maketrans("()", "<>")


def _groups(r: Draw) -> list[str]:
    return r.several(lambda: r.group(r.randint(1, 6)), 1, 5)


def _spaced_groups(r: Draw) -> str:
    return "".join(bracket + r.choice(["", "", "", " "]) for bracket in "".join(_groups(r))).rstrip()


def _text(r: Draw) -> str:
    return r.sentence(PRINTABLE)


def _bits(r: Draw) -> tuple[str, str]:
    size = r.randint(1, 40)
    return r.word("01", size, size), r.word("01", size, size)


def _value(r: Draw) -> object:
    return r.choice([r.signed(3), r.sized(2), r.signed(2) + 0.5, r.word("abcxyz"), f"x{r.sized(1)}"])


def _same_letters(r: Draw) -> tuple[str, ...]:
    letters = r.sample(ascii_lowercase, r.randint(2, 6))
    other = r.choice([letters, letters, letters[1:], r.spoiled(letters, ascii_lowercase)])
    return tuple(r.shuffled("".join(r.shuffled(kept + r.picks(kept, 0, 8))) for kept in (letters, other)))


def _basket(r: Draw) -> tuple[str, int]:
    apples, oranges = r.sized(3) - 1, r.sized(3) - 1
    return f"{apples} apples and {oranges} oranges", apples + oranges + r.sized(2) - 1


def _boredoms(r: Draw) -> str:
    starts = ["I am", "I see it", "I know I can", "It is", "In time", "You and I go", "i do", "Hi there", "A cat"]
    return " ".join(r.several(lambda: r.choice(starts) + r.choice(".?!"), 1, 6))


def _dictionary(r: Draw) -> dict[str, str]:
    keys = r.words(r.choice([ascii_lowercase, ascii_uppercase]), 1, 5, 5)
    if r.random() < 0.5:
        at = r.randrange(len(keys))
        keys[at] = r.choice([keys[at].swapcase(), keys[at] + keys[at][0].swapcase()])
    return {key: r.word(ascii_letters, 1, 5) for key in keys}


def _halves(r: Draw) -> list[str]:
    while len(text := r.brackets()) < 2:
        pass
    at = r.randrange(1, len(text))
    return r.shuffled([text[:at], text[at:]])


def _date(r: Draw) -> str:
    return f"{r.randint(0, 13):02}-{r.randint(0, 28):02}-{r.randint(1900, 2099)}"


def _file_name(r: Draw) -> str:
    stem = r.choice(ascii_letters) + "".join(r.shuffled(r.word(ascii_letters + "_") + r.word(digits, 0, 4)))
    return r.choice(["", "", "", "", "", "7", "_", "a."]) + stem + r.choice([".txt", ".exe", ".dll"] * 3 + [".doc", ""])


def _fractions(r: Draw) -> tuple[str, ...]:
    a, b, d = r.randint(1, 30), r.randint(1, 30), r.randint(1, 12)
    return tuple(r.shuffled([f"{a * d}/{b}", f"{b * r.randint(1, 5) + r.randint(0, 1)}/{d}"]))


def _rotation(r: Draw) -> tuple[str, str]:
    word = r.word("abcdef", 2, 6)
    at = r.randrange(len(word))
    inside = "".join(r.spoiled(word[at:] + word[:at], "abcdef"))
    return r.word("abcdef", 0, 5) + inside + r.word("abcdef", 0, 5), word


def _expression(r: Draw) -> tuple[list[str], list[int]]:
    """At most one power and small operands, so that no order of evaluation leaves 32 bits."""
    operators = r.picks(["+", "-", "*", "//"], 1, 5)
    operands = r.ints(1, 12, len(operators) + 1, len(operators) + 1)
    if r.random() < 0.4:
        at = r.randrange(len(operators))
        operators[at], operands[at + 1] = "**", r.randint(0, 3)
    return operators, operands


RECIPES = {
    1: Recipe("string -> strings", _spaced_groups, ["()", "()()", "( ( ) )", "(" * 10 + ")" * 10]),
    6: Recipe("string -> values", lambda r: " ".join(_groups(r)), ["()", "((())) ()", "(" * 11 + ")" * 11]),
    7: Recipe(
        "strings string -> strings",
        lambda r: (r.words("abc"), r.word("abc", 1, 3)),
        [(["a"], "a"), (["ab"], "abc"), (["Ab", "ab", "cab"], "ab")],
    ),
    10: Recipe("string -> string", lambda r: r.word(r.choice(["ab", "abc", ascii_lowercase]), 2, 16), ["aa", "abb"]),
    11: Recipe("string string -> string", _bits, [("0", "0"), ("0", "1"), ("1", "0"), ("111", "111")]),
    12: Recipe("strings -> string", Draw.words, [["a"], ["ab", "cd"], ["a", "bb", "ccc"], ["zz", "y", "aa"]]),
    14: Recipe("string -> strings", lambda r: r.word(ascii_letters + digits, 1, 12), ["a", "zz"]),
    16: Recipe("string -> value", _text, ["a", "aA", "zZ", "a b", AROUND_LETTERS, ascii_letters]),
    17: Recipe("string -> values", lambda r: " ".join(r.picks(["o", "o|", ".|"], 1, 20)), ["o", "o|", ".|"]),
    18: Recipe(
        "string string -> value",
        lambda r: (r.word("aab", 3, 30), r.word("aab", 1, 3)),
        [("", "a"), ("a", "a"), ("ab", "abc"), ("aaaaa", "aa"), ("Aa", "a"), ("to be or not to be", "to be")],
    ),
    19: Recipe("string -> string", lambda r: " ".join(r.picks(NUMERALS, 1, 12)), [" ".join(NUMERALS[::-1]), "two two"]),
    22: Recipe("array -> values", lambda r: r.several(lambda: _value(r)), [[0], [-7], [2.5], ["abc"], ["3x", 8]]),
    23: Recipe("string -> value", _text, ["7", "a b", "a   b", "x" * LONGEST]),
    27: Recipe("string -> string", _text, ["a", "Z", "42", AROUND_LETTERS, ascii_letters]),
    28: Recipe("strings -> string", lambda r: r.words(ascii_letters + digits), [["a"], ["ab", "ab"], ["0", "07"]]),
    29: Recipe(
        "strings string -> strings",
        lambda r: (r.words("ab"), r.word("ab", 1, 3)),
        [(["a"], "a"), (["ab"], "abc"), (["Ab", "ab", "cab"], "ab")],
    ),
    38: Recipe("string -> string", lambda r: r.word(ascii_lowercase, 3, 30), ["a", "ab", "abcd", "abcde", "abcdef"]),
    48: Recipe(
        "string -> value",
        lambda r: "".join(r.spoiled(r.mirrored(r.word("abcxyz", 1, 12)), "abcxyz")),
        ["a", "aa", "ab", "abca", "abba", "ab ba"],
    ),
    50: Recipe("string -> string", lambda r: r.word(ascii_lowercase, 1, 25), ["a", "e", "f", "z", ascii_lowercase]),
    51: Recipe(
        "lines -> lines",
        lambda r: r.choice([r.word(RICH_IN_VOWELS, 1, 25), " ".join(f"t{word}" for word in r.words(RICH_IN_VOWELS))]),
        ["aeiouAEIOU", "yY", "h3ll0!", ascii_letters, "one\ntwo\nthree", "First\nSECOND"],
    ),
    54: Recipe(
        "string string -> value", _same_letters, [("a", "a"), ("a", "b"), ("a", "aaa"), ("ab", "a"), ("z", "yz")]
    ),
    56: Recipe("string -> value", lambda r: r.brackets().translate(ANGLES), ["", "><", "<>>", "<>><"]),
    61: Recipe("string -> value", Draw.brackets, ["", ")(", "())", "())("]),
    64: Recipe(
        "string -> value", lambda r: r.word(RICH_IN_VOWELS, 1, 12) + r.word("yY", 0, 1), ["y", "b", "yyy", "aeiouAEIOU"]
    ),
    66: Recipe("string -> value", _text, ["A", "Z", "z", AROUND_LETTERS, ascii_letters]),
    67: Recipe("string number -> value", _basket, [("0 apples and 0 oranges", 0), ("10 apples and 10 oranges", 21)]),
    74: Recipe(
        "strings strings -> strings",
        lambda r: (r.words(ascii_letters, 1, 4, 4), r.words(ascii_letters, 1, 4, 4)),
        [(["ab"], ["c", "d"]), (["c", "d"], ["ab"]), (["abc"], ["d", "e"]), (["a"], ["bc"])],
    ),
    78: Recipe("string -> value", lambda r: r.word("0123456789ABCDEF", 2, 32), list("0123456789ABCDEF")),
    80: Recipe(
        "string -> value",
        lambda r: r.word("abcdefgh", 3, 9),
        ["ab", "abc", "aba", "aab", "abb", "abca", "abcb", "abcc", "aabc", "abcabcabc"],
    ),
    82: Recipe(
        "string -> value",
        lambda r: r.word(ascii_letters, 1, 32),
        ["a b", "ab c", *("x" * size for size in (9, 11, 25, 49, 53, 91, 97))],
    ),
    86: Recipe("string -> string", lambda r: r.sentence(PRINTABLE, (" ", " ", "  ")), ["a", "ba", "bB aA", "cba  zyx"]),
    89: Recipe("string -> string", lambda r: r.word(ascii_lowercase, 1, 30), ["v", "w", "z", ascii_lowercase]),
    91: Recipe("string -> value", _boredoms, ["", "I am", "It is. I go", "So I am", "I am! I go? I do.", "No.I go"]),
    93: Recipe("string -> string", lambda r: r.sentence(RICH_IN_VOWELS), ["a", "U", "y", ascii_letters]),
    95: Recipe(
        "dictionary -> value",
        _dictionary,
        [dict.fromkeys(keys.split(), "xY") for keys in ("a", "Z", "aB", "a b C", "A B c", "a1 b2", "A1", "7", "A 7")],
    ),
    98: Recipe("string -> value", lambda r: r.word("AEIOUAEIOUaeiouBYZ", 1, 20), ["A", "a", "bA", "AxExIxOxU", "Y"]),
    99: Recipe(
        "string -> value",
        lambda r: r.choice(["", "-"]) + f"{r.sized(3)}.{r.choice(['5', '50', '0', '49', '51', r.sized(2)])}",
        ["0.5", "-0.5", "0.4", "-0.4", "-7", "2.5", "99.5"],
    ),
    101: Recipe(
        "string -> strings", lambda r: r.sentence(gaps=(" ", ",", ", ", "  ", " , ")), ["a", "a,b", "a b", ",a"]
    ),
    111: Recipe("string -> dictionary", lambda r: " ".join(r.word(r.word(), 1, 16)), ["z", "z a", " ".join("q" * 12)]),
    112: Recipe(
        "string string -> values",
        lambda r: ("".join(r.spoiled(r.mirrored(r.word("abcde", 2, 7)), "abcde")), r.word("abcde", 1, 2)),
        [("a", "b"), ("ab", "c"), ("ab", "b"), ("abab", "ba"), ("abca", "z")],
    ),
    113: Recipe("strings -> strings", lambda r: r.words(digits, 1, 4, 9), [["0"], ["2468", "9"], ["135791357913"]]),
    117: Recipe(
        "string number -> strings",
        lambda r: (r.sentence(RICH_IN_VOWELS, longest=6), r.randint(1, 4)),
        [("b", 1), ("a", 1), ("AEIOU bB", 2), ("strengths", 8)],
    ),
    118: Recipe(
        "string -> string",
        lambda r: r.word("aeiouAEIOUbcdfgzBCDFGZ", 3, 12),
        ["a", "b", "bab", "bAb", "baab", "babeb", "babe", "abab", "bcd"],
    ),
    119: Recipe("strings -> string", _halves, [["()", "()"], ["(", "("], ["))", "(("], ["())(", "()"]]),
    124: Recipe(
        "string -> value",
        _date,
        [
            *(f"{month:02}-{day}-2021" for month in range(1, 13) for day in ((28, 29) if month == 2 else (30, 31))),
            *(f"{month:02}-32-1999" for month in (1, 3, 5, 7, 8, 10, 12)),
            *(f"02-29-{year}" for year in (1900, 2000, 2022, 2024)),
            *("02-30-2024", "00-10-2010", "13-10-2010", "05-00-2010", "05-01-2010", "12-15-1987"),
            *("05/10/2010", "05-10", "ab-cd-efgh"),
        ],
    ),
    125: Recipe(
        "string -> values",
        lambda r: r.choice([r.sentence(gaps=(" ", ", ")), r.sentence(gaps=(",",)), r.word(ascii_letters, 1, 20)]),
        ["a", "b", "z", "B", "a,b c", ascii_letters],
    ),
    132: Recipe("string -> value", lambda r: r.word("[]", 4, 12), ["[", "]][[", "[[]", "][[]]", "[[[]", "[[]][]"]),
    134: Recipe(
        "string -> value",
        lambda r: r.sentence()[:60].rstrip() + r.choice([" ", " ", " ", ""]) + r.word(ascii_letters + "19!?", 1, 1),
        ["z", "7", "ab", " a", "a ", " ", "a 1b", *(f"go {last}" for last in AROUND_LETTERS)],
    ),
    140: Recipe(
        "string -> string",
        lambda r: r.sentence(gaps=(" ", " ", "  ", "   ", "     ")),
        ["a", " a", "  a", "   a", "a ", "a  ", "a   ", "a b   c  d"],
    ),
    141: Recipe(
        "string -> string",
        _file_name,
        ["a.txt", "Z.exe", ".txt", "txt", "a.", "a123.dll", "a1234.dll", "a.TXT", "a.tx", "a.txt.txt", "atxt"],
    ),
    143: Recipe(
        "string -> string",
        lambda r: r.sentence(longest=r.choice([5, 13])),
        ["a", "ab", "abcdefghi", "a bc def ghij", " ".join(["to"] * 20), " ".join(["prime"] * 12 + ["four"])],
    ),
    144: Recipe(
        "string string -> value", _fractions, [("1/1", "1/1"), ("1/3", "3/1"), ("1/2", "1/1"), ("999/1000", "1/1")]
    ),
    148: Recipe(
        "string string -> strings",
        lambda r: tuple(r.sample(PLANETS, 2)),
        [("Mercury", "Neptune"), ("Neptune", "Mercury"), ("Pluto", "Mars"), ("Mars", "Sun"), ("Venus", "Venus")],
    ),
    149: Recipe("strings -> strings", lambda r: r.words("abcz", 1, 10, 6), [["ab"], ["a"], ["zz", "aaaa", "zz", "ab"]]),
    153: Recipe(
        "string strings -> string",
        lambda r: (r.word(ascii_letters), r.words(ascii_letters + "12_", 1, 6)),
        [("C", ["a"]), ("C", ["abc", "ab"]), ("C", ["Ab", "cD"]), ("C", ["z", "1", "Z"]), ("C", ["A", "AZ"])],
    ),
    154: Recipe(
        "string string -> value",
        _rotation,
        [("a", "a"), ("a", "b"), ("a", "aa"), ("abc", "cab"), ("abc", "cba"), ("xxab", "ab"), ("bxa", "ab")],
    ),
    158: Recipe("strings -> string", lambda r: r.words("abcde", 2, 7, 6), [["z"], ["ba", "ab"], ["aab", "ab", "abb"]]),
    160: Recipe(
        "strings array -> value",
        _expression,
        [
            (["**", "**"], [2, 3, 2]),
            (["-", "-"], [1, 2, 3]),
            (["-", "//"], [1, 7, 2]),
            (["//", "//"], [40, 5, 2]),
            (["*", "//"], [3, 5, 2]),
            (["-", "**"], [0, 3, 2]),
            (["*"], [0, 5]),
        ],
    ),
    161: Recipe(
        "string -> string",
        lambda r: r.word(r.choice([PRINTABLE, digits + "#$%&@^"]), 1, 20),
        ["a", "Z", "1", "a12", "12z", "@[`{", AROUND_LETTERS, "Two Words", "12 34"],
    ),
    # From 56 bytes on, MD5's padding needs a second block.
    162: Recipe("string -> string", _text, ["a", *("m" * size for size in (55, 56, 63, 64, 65, LONGEST))]),
}

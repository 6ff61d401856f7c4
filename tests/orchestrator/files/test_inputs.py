import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import JsonValue, RootModel

from gauntlet_workers.errors import InputError
from orchestrator.files import inputs

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(SCALARS | st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=6)
RECORDS = st.lists(st.dictionaries(st.text(max_size=4), VALUES, max_size=3), min_size=1, max_size=4)
Anything = RootModel[JsonValue]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("a folder") / "my file"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@given(RECORDS, st.sampled_from(["lines", "gaps", "joined", "array", "indented", "objects"]), st.data())
def test_every_way_of_saving_gives_the_same_records(saved, records, layout, data):
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    text = {
        "lines": "\n".join(lines),
        "gaps": "\n \n" + "\n\n".join(lines) + "\n\n",
        "joined": "\n\ufeff".join(lines),
        "array": json.dumps(records),
        "indented": json.dumps(records, indent=2),
        "objects": "\n".join(json.dumps(record, indent=2) for record in [{"first": 1}, *records]),
    }[layout].replace("\n", data.draw(st.sampled_from(["\n", "\r\n"])))
    content = text.encode(data.draw(st.sampled_from(["utf-8", "utf-8-sig"])))
    path = saved(gzip.compress(content) if data.draw(st.booleans()) else content)
    assert [value for _, value in inputs.read_records(path)][layout == "objects" :] == records


@given(st.binary(max_size=20) | st.text('[]{}",:\n 1a\\-&*!<|>?#.e', max_size=25))
def test_any_content_is_read_or_refused_by_name(saved, content):
    path = saved(content)
    for read in (lambda: list(inputs.read_records(path)), lambda: inputs.read_yaml(path, Anything)):
        try:
            read()
        except InputError as error:
            assert str(path) in str(error)


@given(RECORDS, st.data())
def test_an_array_cut_short_is_never_taken_for_whole(saved, records, data):
    text = json.dumps(records, indent=data.draw(st.sampled_from([None, 1])))
    with pytest.raises(InputError, match="broken JSON"):
        list(inputs.read_records(saved(text[: data.draw(st.integers(1, len(text) - 1))])))


def test_records_know_their_place(saved):
    places = [where for where, _ in inputs.read_records(saved("\n[{}, {},\n\n {}, {}]"))]
    assert [where.split(", ", 1)[1] for where in places] == ["line 2", "line 2, column 6", "line 4", "line 4, column 6"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{}\n\n{"a": }\n', "line 3, column 7: broken JSON"),
        (b'{}\n{"a": "caf\xe9"}\n', "line 2: not UTF-8"),
        (b'[\n{},\n{"a": "caf\xe9"}]', "line 3: not UTF-8"),
        ("{}".encode("utf-16"), "line 1: not UTF-8"),
        (gzip.compress(b"{}\n" * 9)[:-6], "cannot read"),
        (b'{"a": ' + b"[" * 100_000 + b"]}", "nested too deeply"),
        (b'{"a": ' + b"1" * 5000 + b"}", "line 1: Exceeds the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_json(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        list(inputs.read_records(saved(content)))


def test_size_limits(saved, monkeypatch):
    assert inputs.read_text(saved("é" * 5), 5) == "é" * 5
    with pytest.raises(InputError, match="limit of 5 "):
        inputs.read_text(saved(gzip.compress(b"a" * 6)), 5)
    monkeypatch.setattr(inputs, "MAX_LINE_CHARS", 8)
    with pytest.raises(InputError, match="line 2 is over the limit"):
        list(inputs.read_records(saved('{}\n{"a": 12345}')))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((text, text) for text in ("0011", "010", "+1", "0x1F", "1_0", "12:30", "no", "On", "2024-01-02", "=", "<<")),
        *[("1e-8", 1e-8), (".5", 0.5), ("-12", -12), ("-.inf", float("-inf")), ("True", True), ("~", None)],
        ("{1: a, null: b}", {"1": "a", "null": "b"}),
    ],
)
def test_yaml_scalars_are_read_as_written(saved, written, value):
    found = inputs.read_yaml(saved(f"a: {written}"), Anything).root["a"]
    assert (found, type(found)) == (value, type(value))


@given(st.lists(SCALARS))
def test_yaml_reads_scalars_as_json_does(saved, values):
    assert repr(inputs.read_yaml(saved(json.dumps(values)), Anything).root) == repr(values)


@given(st.text("0123456789_:.-+exob", min_size=1, max_size=6))
def test_a_yaml_word_is_itself_or_the_decimal_number_that_it_spells(saved, word):
    with suppress(InputError):
        found = inputs.read_yaml(saved(f"a: {word}"), Anything).root["a"]
        assert found == (word if isinstance(found, str) else float(word))


def test_a_merged_key_may_be_set_again(saved):
    text = "a: [[&b {<<: {x: 1, y: 1}, x: 2}]]\nc: {<<: *b, y: 3}"
    assert inputs.read_yaml(saved(text), Anything).root == {"a": [[{"x": 2, "y": 1}]], "c": {"x": 2, "y": 3}}


def _doubling(first, times):
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(times))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\na: 2", "line 2.*given twice"),
        ("a:\n\tb: 1", "line 2.*tabs"),
        ("a:\xa01\nb: 2", "Line 1 has a no-break space"),
        ("a: !!bool x", "line 1.*tags"),
        ("[" * 40, "over the limit"),
        ("[" * 100_000, "nesting"),
        ("&a [*a]", "over the limit"),
        (_doubling("x", 40), "over the limit"),
        (_doubling("x" * 100_000, 15), "over the limit"),
    ],
    ids=range(9),
)
def test_refused_yaml(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        inputs.read_yaml(saved(text), Anything)


@pytest.mark.parametrize("blank", ["\n", " \t\r\n", "\ufeff\n", "[]\n", "\n" * 50 + "{}\n"])
def test_blank_lines_have_an_end(saved, monkeypatch, blank):
    monkeypatch.setattr(inputs, "MAX_BLANK_CHARS", 100)
    assert len(list(inputs.read_records(saved("{}\n\n" * 200)))) == 200
    with pytest.raises(InputError, match=r"line \d+: blank lines are over the limit of 100 "):
        list(inputs.read_records(saved("{}\n" + blank * 200)))


def test_a_file_that_is_kept_whole_has_one_limit_however_it_is_laid_out(saved, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_LINE_CHARS", 8)
    monkeypatch.setattr(inputs, "MAX_DOCUMENT_CHARS", 12)
    assert [value for _, value in inputs.read_records(saved('{"a": 12345}'), whole=True)] == [{"a": 12345}]
    for text in ('{"a": 123456}', "{}\n" * 5, "[\n" + "{}," * 5):
        with pytest.raises(InputError, match="my file is over the limit of 12 "):
            next(inputs.read_records(saved(text), whole=True))

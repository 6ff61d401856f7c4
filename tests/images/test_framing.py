import io

import pytest
from fortran_gauntlet_data.images.sandbox import framing
from hypothesis import given
from hypothesis import strategies as st

values = st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=6)
messages = st.tuples(st.dictionaries(st.text(), values, max_size=4), st.lists(st.binary(), max_size=5))


@given(st.lists(messages, max_size=4), st.integers(1, 50))
def test_messages_arrive_whole_however_the_stream_is_cut(sent, chunk):
    stream = io.BytesIO(b"".join(framing.encode(*message) for message in sent))
    assert [framing.decode(lambda size: stream.read(min(size, chunk))) for _ in sent] == sent
    assert stream.read() == b""


@given(messages, messages)
def test_a_message_inside_a_blob_stays_a_blob(outer, inner):
    forged = framing.encode(*inner)
    assert framing.decode(io.BytesIO(framing.encode(outer[0], [forged])).read) == (outer[0], [forged])


@given(messages, st.data())
def test_a_cut_message_is_never_taken_for_a_whole_one(message, data):
    whole = framing.encode(*message)
    with pytest.raises(EOFError):
        framing.decode(io.BytesIO(whole[: data.draw(st.integers(0, len(whole) - 1))]).read)


@pytest.mark.parametrize(
    "stream",
    [b"\0\0\0\0", b"Traceback", b"\0\0\0\1\xff\xff\xff\xff", b"\0\0\0\1\0\0\0\1\xff", b"\0\0\0\1\0\0\0\2[]"],
)
def test_what_is_no_message_is_refused_before_much_is_read(stream):
    with pytest.raises(framing.FramingError):
        framing.decode(io.BytesIO(stream).read)

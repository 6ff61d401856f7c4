import json
import re
from collections import Counter, namedtuple

from fortran_gauntlet_data.images.sandbox.plain_data import pack, unpack
from hypothesis import given
from hypothesis import strategies as st

scalars = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text(), st.binary(), st.fractions()
)
values = st.recursive(
    scalars | st.sets(scalars),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(scalars, inner),
    max_leaves=10,
)


def sent(value):
    return unpack(json.loads(json.dumps(pack(value))))


@given(values)
def test_plain_values_keep_their_type_and_value(value):
    assert sent(value) == value
    assert type(sent(value)) is type(value)


def test_other_objects_arrive_as_what_a_check_can_fairly_use():
    assert type(sent(Counter("aa"))) is dict
    assert sent(namedtuple("Pair", "a b")(1, 2)) == (1, 2)
    assert list(sent(n for n in range(3))) == [0, 1, 2]
    assert sent(-(10**9000)) == -(10**9000)
    found = sent(re.match("a", "a"))
    assert found
    assert found != True  # noqa: E712 - the comparison that checks make

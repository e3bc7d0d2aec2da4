import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelport.formats.unreal.compact import INDEX, MALFORMED, RecordLayout, read_index, read_indices, read_string
from support.unreal import compact, string

numbers = st.integers(0, 31).flatmap(lambda bits: st.integers(1 - 2**bits, 2**bits - 1))


@pytest.mark.parametrize(("stored", "value"), [("05", 5), ("81", -1), ("4001", 64), ("5c2a", 2716), ("4000", 0)])
def test_known_indices(stored, value):
    assert read_index(bytes.fromhex(stored + "ff"), 0) == (value, len(stored) // 2)


@given(st.lists(numbers, min_size=1, max_size=30), st.sampled_from([1, 400]), st.binary(max_size=8))
def test_short_and_long_runs(values, repeats, after):
    data = b"\xff" + compact(*values) * repeats
    found, end = read_indices(data + after, 1, len(values) * repeats)
    assert (found.tolist(), end) == (values * repeats, len(data))


@pytest.mark.parametrize("count", [3, 1000])
@pytest.mark.parametrize("last", ["", "40", "40ffffffff01", "40ffffff7f"])
def test_a_run_that_is_cut_or_overflows(count, last):
    with pytest.raises(MALFORMED):
        read_indices(bytes(count - 1) + bytes.fromhex(last), 0, count)


def test_records_are_never_found_by_skipping_bytes():
    layout = RecordLayout(("a", INDEX), ("b", "u1", 2))
    records, end = layout.read(compact(-300) + b"\n\0" + compact(7) + b"\1\2rest", 0, 2)
    assert (records["a"].tolist(), records["b"].tolist(), end) == ([-300, 7], [[10, 0], [1, 2]], 7)
    with pytest.raises(ValueError, match="do not fit"):
        layout.read(b"\x40\x80\x01\x02", 0, 1)


@pytest.mark.parametrize("text", ["", "plain", "Größe", "Карта 😀", "x" * 300])
def test_strings(text):
    assert read_string(string(text) + b"more", 0) == (text, len(string(text)))

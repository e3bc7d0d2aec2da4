import numpy as np
import pytest

from levelport import FormatError
from levelport.core.binary import Cursor, Span


def test_an_error_names_the_file_the_structure_the_offset_and_the_cause():
    with pytest.raises(FormatError, match=r"^a\.bsp: planes, offset 0x4: 80 bytes are needed for 20 records"):
        Span("a.bsp", "planes", bytes(16)).records(np.dtype("<u4"), 4, 20)


@pytest.mark.parametrize(("offset", "count"), [(-1, 1), (0, -1), (0, np.int32(2**30)), (np.int32(2**31 - 1), 1)])
def test_no_count_or_offset_wraps_round(offset, count):
    with pytest.raises(FormatError):
        Span("a", "b", bytes(16)).records(np.dtype("<u4"), offset, count)


def test_a_cursor_reads_in_order_and_stops_at_the_end():
    cursor = Cursor(Span("a", "b", b"\1\0name\0open"))
    assert (cursor.unpack("<H"), cursor.c_string(), cursor.remaining) == ((1,), b"name", 4)
    with pytest.raises(FormatError, match="a string has no end"):
        cursor.c_string()

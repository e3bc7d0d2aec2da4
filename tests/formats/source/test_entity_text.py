import struct
from itertools import product

import pytest

from levelport.core.binary import Span
from levelport.core.errors import FormatError
from levelport.formats.source.entities import Output, parse_output, read_entities, read_lump_file


def read(data):
    return read_entities(Span("map.bsp", "the entities", data))


@pytest.mark.parametrize(
    "value",
    ["", "{", "}", "a}\n{b", "two\nlines", 'say "hi" now', 'print("a", "b")', '"all"', "http://a/b", "c:\\dir\\"],
)
def test_what_a_value_can_hold(value):
    text = f'{{\n"a" "{value}"\n"b" "{value}"\n}}\n{{\n"c" "{value}"\n}}\n\0'
    assert read(text.encode()) == [[("a", value), ("b", value)], [("c", value)]]


@pytest.mark.parametrize(
    "text",
    [
        b'{"a""1""a" "2"}',
        b'\xef\xbb\xbf\r\n{\r\n\t"a"\t"1"\r\n\t"a" "2"\r\n}\r\n\x1a',
        b'// one\n{\n"a" "1" // "two"\n"a" "2"\n} // three',
        b'{\n"a" "1"\n// "a" "old"\n"a" "2"\n// "b" "old"\n}\n',
        b'{\n"a" "1"\n"a" "2"\n}\n\0{ left over',
    ],
)
def test_layout_and_comments_do_not_count(text):
    assert read(text) == [[("a", "1"), ("a", "2")]]


def test_each_value_has_its_own_encoding():
    assert read(b'{"a" "\x80 \x81" "\xe9" "\xe2\x82\xac"}') == [[("a", "€ \x81"), ("é", "€")]]


@pytest.mark.parametrize(
    "text", [b'{\n"a" "1"\n', b'{\n"a"\n}', b'"a" "1"', b"}", b'{\n"a" "1', b'{\n"a" "1"\n{\n"b" "2"\n}\n']
)
def test_broken_text_is_refused(text):
    with pytest.raises(FormatError, match=r"map\.bsp: the entities, offset 0x\w+: entity 0"):
        read(text)


@pytest.mark.parametrize("piece", [b'"', b'" ', b'"\n', b"\f", b" ", b"\n", b'"//', b'"}', b'" "', b'"\n\n\n{'])
def test_long_runs_of_anything_end(piece):
    """A quadratic pattern would take hours here."""
    with pytest.raises(FormatError):
        read(b'{"a" "b"' + piece * 200_000 + b"x")


@pytest.mark.parametrize(
    ("value", "output"),
    [
        ("door,Open,,0,-1", Output("door", "Open", "", 0, -1)),
        ("door\x1bSay\x1ba,b,c,1,1\x1b.5\x1b1", Output("door", "Say", "a,b,c,1,1", 0.5, 1)),
        ("!self,RunScriptCode,f(1,2),1e1,1", Output("!self", "RunScriptCode", "f(1,2)", 10, 1)),
        ("one,two,three,four,five", None),
        ("1,2,3,4,5,6", None),
        ("a,b,0,-1", None),
        ("a,b,,nan,1", None),
        ("a,b,,\x1c1,1", None),
        pytest.param("a,b,," + "9" * 500_000 + "x,1", None, id="long delay"),
    ],
)
def test_outputs_are_known_by_their_shape(value, output):
    assert parse_output(value) == output


@pytest.mark.parametrize("fields", [(20, 0, 0), (0, 0, 20)], ids=["plain", "Left 4 Dead 2"])
def test_lump_file_headers(fields):
    lump, content, revision = read_lump_file("map_l_0.lmp", struct.pack("<5i", *fields, 2, 7) + b"{}spare")
    assert (lump, bytes(content.data), revision) == (0, b"{}", 7)


def test_the_compilers_layout_reads_as_any_other():
    """It has a quicker reader, which a comment at the start rules out."""
    pieces = [b"", b"a", b" ", b"\n", b'"', b"}", b"{", b"//", b"\xe9", b"\xc3\xa9", b'" "', b"\n}\n{\n"]

    def outcome(text):
        try:
            return read(text)
        except FormatError:
            return None

    for key, value, last in product(pieces, repeat=3):
        text = b'{\n"a" "1"\n"%s" "%s"\n}\n{\n"b" "%s"\n}\n' % (key, value, last)
        assert outcome(text) == outcome(b"//\n" + text), text

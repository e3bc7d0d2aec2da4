import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelport.core.text import counted, decode, decode_document, fold_path, numbers, printable, safe_name


@pytest.mark.parametrize(("data", "text"), [("é€".encode(), "é€"), (b"\xe9\x80", "é€"), (b"\x81", "\x81")])
def test_text_without_a_declared_encoding(data, text):
    assert decode(data) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_document_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode_document(f"café{line_end}two".encode(encoding)) == "café\ntwo"


def test_numbers_are_found_between_any_separators_and_stay_finite():
    assert numbers("[.5, -2 1e2]") == [0.5, -2, 100]
    assert numbers("1e999 nan") == [3.4e38]


def test_paths_fold_as_games_compare_them():
    assert fold_path("\\Materials\\.\\Brick//Wall.VMT") == "materials/brick/wall.vmt"


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("$2000$", "2000"),
        ("../../x", "x"),
        ("CON", "CON_"),
        ("", "unnamed"),
        ("DM-Deck16][", "DM-Deck16"),
        ("мост", "мост"),
    ],
)
def test_safe_names(name, safe):
    assert safe_name(name) == safe


@given(st.text())
def test_a_safe_name_is_one_plain_path_component(name):
    assert re.fullmatch(r"[\w-]{1,65}", safe_name(name))


def test_a_map_cannot_steer_the_terminal():
    assert printable("a\x1b[2J\u202eb\n") == "a\\x1b[2J\\u202eb\\n"


def test_counted():
    assert (counted(1, "brush", "brushes"), counted(2048, "face")) == ("1 brush", "2,048 faces")

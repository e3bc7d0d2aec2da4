import pytest

from levelport.core.errors import LevelportError
from levelport.formats.thief.strings import StringTable, read_book, read_entries
from support.thief.packages import string_table


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_table_reads_the_same_however_it_is_saved(encoding, line_end):
    text = 'A "créée" façade… à Noël'
    table = StringTable([string_table({"t_Wall": text}).replace("\n", line_end).encode(encoding)])
    assert table.items() == [("t_Wall", text)]


def test_code_pages_can_differ_from_line_to_line():
    data = string_table({"a": "\\nЯщик для писем"}).encode("cp1251") + 'lang_german 1 2 "Größe"'.encode("cp1252")
    assert read_entries(data)[0].texts == {"english": "\\nЯщик для писем", "german": "Größe"}


def test_a_code_page_can_be_named():
    data = string_table({"a": "Złoty puchar"}).encode("cp1250")
    assert StringTable([data], code_page="cp1250").get("a") == "Złoty puchar"
    with pytest.raises(LevelportError, match='"polish" is not a code page'):
        StringTable([data], code_page="polish")


def test_keys_and_languages():
    first = string_table({"t_Key": "Key", "None": "Nothing"}) + string_table({"t_Map": "Karte"}, "german")
    second = string_table({"T_KEY": "Late", "t_Cup": "Cup"}) + 'lang_french 1 2 "Coupe"'
    table = StringTable([first.encode(), second.encode(), bytes(range(256))], "French")
    keys = "t_key", "<string=T_Key>", "t_Map", "t_Cup", "None", "t_Other"
    assert [table.get(key) for key in keys] == ["Key", "Key", "Karte", "Coupe", None, None]


def test_a_book_is_pages_of_plain_text():
    text = r"<font=Big><dc=1,2,3>\n<jc>Title\n<p>One\ntwo < three<xboxonly>A<p>B</xboxonly><pconly>!</pconly><p>"
    assert read_book(string_table({"Page": text}).encode()) == ["Title", "One\ntwo < three!"]

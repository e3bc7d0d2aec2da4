import io
import json
import struct
import tracemalloc
import zipfile
import zlib

import pytest

from levelport.assets.inputs import find_maps
from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.formats.archive import open_archive
from levelport.formats.archive.zip import ZipArchive
from support.archives import make_zip
from support.judges import corpus_files


def with_directory_field(data, offset, layout, value):
    data = bytearray(data)
    struct.pack_into(layout, data, data.rindex(b"PK\1\2") + offset, value)
    return data


@pytest.mark.parametrize("data", [b"", make_zip({}), make_zip({"folder/": b""})])
def test_an_empty_lump_is_an_empty_archive(data):
    archive = ZipArchive("x", data)
    assert (archive.names, archive.find("a")) == ((), None)


def test_stored_members_are_not_copied():
    data = make_zip({"a": b"content"}, zipfile.ZIP_STORED)
    assert ZipArchive("x", memoryview(data)).read("a").obj is data


def test_odd_names_stay_as_stored_and_are_found():
    files = {"materials\\A.vmt": b"1", "materials\\a.vmt": b"2", "C:/Program Files/x.vtf": b"3", "../é.txt": b"4"}
    archive = ZipArchive("x", make_zip(files))
    assert {name: archive.find(name) for name in archive.names} == files
    assert archive.find("MATERIALS/A.VMT") == b"1"
    assert archive.find("c:\\program files\\x.vtf") == b"3"


@pytest.mark.parametrize(("encoding", "opener"), [("cp1252", ZipArchive), ("cp437", open_archive)])
def test_a_pakfile_and_a_download_differ_in_code_page(encoding, opener):
    data = make_zip({"t#r.vmt": b"1", "u##.vmt": b"2"}).replace(b"t#r", "tür".encode(encoding))
    assert opener("x", data.replace(b"u##", "uß".encode())).names == ("tür.vmt", "uß.vmt")


def test_a_unicode_name_field_wins():
    entry, stream = zipfile.ZipInfo("#.bsp"), io.BytesIO()
    entry.extra = struct.pack("<HHBI", 0x7075, 11, 1, zlib.crc32(b"\xa4.bsp")) + "д.bsp".encode()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(entry, b"1")
    assert open_archive("x", stream.getvalue().replace(b"#.bsp", b"\xa4.bsp")).names == ("д.bsp",)


def test_zip64_sizes_and_offsets(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 3)
    data = make_zip({"a": b"first", "b": b"second"})
    assert b"\xff" * 8 in data
    assert ZipArchive("x", data).read("b") == b"second"


def test_offsets_that_count_from_the_map_and_padding_after_the_end():
    stream = io.BytesIO(bytes(1000))
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("a", b"content")
        archive.comment = b"PK\5\6" + b"not the end" * 3
    assert ZipArchive("x", stream.getvalue()[1000:] + bytes(3)).read("a") == b"content"


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_bomb_that_understates_its_size_is_not_unpacked(method):
    archive = ZipArchive("x", with_directory_field(make_zip({"a": bytes(8 << 20)}, method), 24, "<I", 100))
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match="x/a: is damaged"):
            archive.read("a")
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_an_unknown_method_is_named():
    with pytest.raises(UnsupportedFormatError, match="zip method 98"):
        ZipArchive("x", with_directory_field(make_zip({"a": b"1"}), 10, "<H", 98)).read("a")


@pytest.mark.parametrize("path", corpus_files("source/maps/*"))
def test_real_pakfiles(corpus, path):
    expected = json.loads((corpus / "expected.json").read_text("utf-8"))[path.relative_to(corpus).as_posix()]
    (found,) = find_maps(path, lambda name, data: data[:4] == b"VBSP")
    offset, length, third = struct.unpack_from("<3i", found.data, 8 + 16 * 40)
    if third:  # Left 4 Dead 2 puts the lump's version first
        offset, length = length, third
    lump = memoryview(found.data)[offset : offset + length]
    archive = ZipArchive(found.label, lump)
    assert len(archive.names) == expected["packed_files"]
    if length:
        with zipfile.ZipFile(io.BytesIO(lump)) as judge:
            assert [bytes(archive.read(name)) for name in archive.names] == list(map(judge.read, judge.infolist()))

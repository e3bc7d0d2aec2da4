"""Archives on disk, and the cache of their indexes."""

import contextlib
import os
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from srctools.vpk import VPK

from levelport.assets.source.index import IndexCache
from levelport.assets.source.packs import Gma, Vpk
from levelport.core.errors import FormatError
from levelport.core.folders import cache_folder
from levelport.formats.archive import open_archive, vpk
from support.archives import make_gma, write_tree
from support.installs import write_large_vpk, write_vpk

FILES = {f"materials/set{number % 7}/m{number}.vmt": b"material %d" % number for number in range(150)}


def read_all(path, names=FILES):
    pack = (Gma if path.suffix == ".gma" else Vpk)(path, IndexCache())
    return {name: pack.read(name.lower()) for name in names}


@pytest.fixture(params=["vpk", "gma"])
def archive(request, tmp_path):
    if request.param == "vpk":
        return write_large_vpk(tmp_path / "pak_dir.vpk", FILES, preload=4)
    return write_tree(tmp_path, {"x.gma": make_gma(FILES)}) / "x.gma"


@pytest.mark.parametrize("name", ["l4d2_addon_v1", "preload", "steamdb_test_single", "test_dir"])
def test_real_vpks_read_as_in_srctools(corpus, name):
    path = corpus / f"source/vpk/{name}.vpk"
    expected = {info.filename: info.read() for info in VPK(path)}
    assert expected
    assert read_all(path, expected) == expected


def test_a_real_set_without_dir_in_its_name_and_a_real_gma(corpus):
    single = {info.filename: info.read() for info in VPK(corpus / "source/vpk/steamdb_test_single.vpk")}
    assert read_all(corpus / "source/vpk/steamdb_test_without_suffix.vpk", single) == single
    path = corpus / "source/gma/addon_no_map.gma"
    whole = open_archive("x", path.read_bytes())
    assert read_all(path, whole.names) == {name: whole.read(name) for name in whole.names}


@pytest.mark.parametrize(("name", "preload"), [("p_dir.vpk", 0), ("p_dir.vpk", 3), ("p_dir.vpk", 99), ("p.vpk", 3)])
def test_preload_bytes_and_odd_names(tmp_path, name, preload):
    files = {"a/b.dx90.vtx": b"strips", "top.txt": b"at the top", "a/bare": b"no extension", "a/empty.txt": b""}
    assert read_all(write_vpk(tmp_path / name, files, preload), files) == files


def test_names_in_any_case_and_alphabet(tmp_path):
    files = {"Materials\\Stra\u00dfe/\u00c4.VMT": b"1", "A/B.c": b"2"}
    found = read_all(write_large_vpk(tmp_path / "p_dir.vpk", files), ["materials/stra\u00dfe/\u00e4.vmt", "a/b.c"])
    assert list(found.values()) == [b"1", b"2"]


@pytest.mark.parametrize("name", ["A/B.C", "/a/b.c", "./a/b.c", "a//b.c", "a/./b.c", "a\\b.c"])
def test_names_that_packers_leave_unfolded(tmp_path, name):
    write_tree(tmp_path, {"x.gma": make_gma({name: b"1"})})
    for path in (write_large_vpk(tmp_path / "x_dir.vpk", {name: b"1"}), tmp_path / "x.gma"):
        assert read_all(path, ["a/b.c"]) == {"a/b.c": b"1"}


def test_names_with_one_hash_are_told_apart(tmp_path):
    first, second = "plumless.txt", "buckeroo.txt"
    assert zlib.crc32(first.encode()) == zlib.crc32(second.encode())
    for files in ({first: b"1", second: b"2"}, {first: b"1"}):
        write_tree(tmp_path, {"x.gma": make_gma(files)})
        for path in (write_vpk(tmp_path / "x_dir.vpk", files), tmp_path / "x.gma"):
            assert read_all(path, [first, second]) == {second: None} | files


def test_a_warm_cache_saves_the_listing(archive, monkeypatch):
    assert read_all(archive) == FILES
    for kind in (Vpk, Gma):
        monkeypatch.setattr(kind, "_list", None)
    assert read_all(archive) == FILES


def test_a_damaged_cache_is_built_again(archive):
    read_all(archive)
    (index,) = (cache_folder() / "archives").iterdir()
    good = index.read_bytes()
    flipped = (good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in (0, 9, 25, 28, 32, 50, len(good) - 1))
    for bad in (b"", good[:30], good[:-8], *flipped):
        index.write_bytes(bad)
        assert read_all(archive) == FILES
        assert index.read_bytes() == good


def test_an_update_of_the_same_size_is_noticed(tmp_path):
    path = write_large_vpk(tmp_path / "p_dir.vpk", FILES)
    read_all(path)
    before = path.stat()
    renamed = {name.replace("set", "new"): data for name, data in FILES.items()}
    os.utime(write_large_vpk(path, renamed), ns=(0, before.st_mtime_ns + 4_000_000_000))
    assert path.stat().st_size == before.st_size
    assert read_all(path, renamed) == renamed
    assert len(list((cache_folder() / "archives").iterdir())) == 1


def test_a_cache_that_cannot_be_written(archive):
    cache_folder().write_bytes(b"a file in the folder's place")
    assert read_all(archive) == FILES


def test_several_build_the_cache_at_once(archive):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_all, [archive] * 4)) == [FILES] * 4


def test_a_part_is_not_read_whole(tmp_path):
    path = write_large_vpk(tmp_path / "p_dir.vpk", {"a.txt": b"a", "big.bin": bytes(8 << 20)})
    tracemalloc.start()
    found = read_all(path, ["a.txt"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == {"a.txt": b"a"}
    assert peak < 2 << 20


def test_faults_in_parts_name_the_file(tmp_path):
    files = {"a.txt": b"aaa", "b.txt": b"bbb", "c.txt": b"ccc"}
    path = write_vpk(tmp_path / "p_dir.vpk", files)
    write_tree(tmp_path, {"p_000.vpk": b"xxx", "p_001.vpk": b"b"})
    (tmp_path / "p_002.vpk").unlink()
    for name, cause in zip(
        files, ("a.txt: is damaged", "p_001.vpk: is cut off", "p_002.vpk is not beside"), strict=True
    ):
        with pytest.raises(FormatError, match=cause):
            read_all(path, [name])


@pytest.mark.parametrize("name", ["x.vpk", "x.gma"])
def test_any_damage_is_a_format_error_or_harmless(tmp_path, name):
    files = {"a/b.txt": b"first", "a/c.txt": b"second", "d.bin": b"third"}
    path = tmp_path / name
    good = make_gma(files) if name == "x.gma" else write_vpk(path, files, 2).read_bytes()
    for at in range(len(good)):
        for bad in (good[:at], good[:at] + b"\xff" + good[at + 1 :], good[:at] + b"\0" + good[at + 1 :]):
            path.write_bytes(bad)
            with contextlib.suppress(FormatError):
                assert all(data in (None, files[name]) for name, data in read_all(path, files).items())


def test_a_long_folder_name_cannot_multiply_without_end(tmp_path, monkeypatch):
    monkeypatch.setattr(vpk, "_NAMES_BYTES", 100_000)
    path = write_large_vpk(tmp_path / "p_dir.vpk", {f"{'f' * 4000}/{number}.a": b"" for number in range(30)})
    with pytest.raises(FormatError, match="the size of the files' names"):
        read_all(path)

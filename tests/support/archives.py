"""Archives for tests, each from a dictionary of names and contents. Other writers make most of them."""

import bz2
import io
import lzma
import shutil
import struct
import subprocess
import tempfile
import zipfile
import zlib
from pathlib import Path

from support import judges


def make_zip(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo()
            entry.filename = name  # the constructor would turn backslashes round on Windows
            archive.writestr(entry, data, method)
    return stream.getvalue()


def make_7z(files, **options):
    import py7zr

    stream = io.BytesIO()
    with py7zr.SevenZipFile(stream, "w", **options) as archive:
        for name, data in files.items():
            archive.writestr(data, name)
    return stream.getvalue()


def need_bsdtar():
    tar = shutil.which("bsdtar") or shutil.which("tar")
    is_bsdtar = tar and b"bsdtar" in subprocess.run([tar, "--version"], capture_output=True).stdout
    return judges.need(tar if is_bsdtar else None, "install bsdtar")


def make_with_bsdtar(files, *options):
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder, "in"), files)
        tops = dict.fromkeys(name.partition("/")[0] for name in files)
        subprocess.run([need_bsdtar(), "-cf", "out", *options, "-C", "in", *tops], cwd=folder, check=True)
        return Path(folder, "out").read_bytes()


def write_tree(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def make_vpk_set(files, name="pak_dir.vpk", preload=0):
    """A VPK's files by name. One whose name ends in `_dir.vpk` has a part for each member."""
    from srctools.vpk import VPK

    with tempfile.TemporaryDirectory() as folder:
        with VPK(Path(folder, name), mode="w", dir_data_limit=preload) as package:
            for part, (member, data) in enumerate(files.items()):
                package.add_file(member, data, arch_index=part)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def make_vpk(files):
    return make_vpk_set(files, "single.vpk")["single.vpk"]


def make_gma(files, description=b"{}", checksums=True):
    table = b"".join(
        struct.pack("<I", number) + name.encode() + struct.pack("<xqI", len(data), zlib.crc32(data) * checksums)
        for number, (name, data) in enumerate(files.items(), 1)
    )
    header = b"GMAD\3" + bytes(17) + b"title\0" + description + b"\0author\0\1\0\0\0"
    return header + table + bytes(4) + b"".join(files.values())


def make_bz2(data):
    return bz2.compress(data, 1)


def make_lzma(data, state_size=True):
    packed = lzma.compress(data, lzma.FORMAT_ALONE, preset=0)
    return packed[:5] + struct.pack("<q", len(data)) + packed[13:] if state_size else packed


def make_uz2(data):
    chunks = [data[at : at + 32768] for at in range(0, len(data), 32768)]
    return b"".join(struct.pack("<II", len(packed := zlib.compress(chunk)), len(chunk)) + packed for chunk in chunks)


def make_rar(files, *, compressed=False, solid=False, encrypted=False, split=False):
    """A RAR 5 archive. `encrypted` and `split` only mark the members as such."""
    blocks = [_rar_block(1, 0, _varint(4 if solid else 0))]
    for index, (name, data) in enumerate(files.items()):
        packs = compressed and bool(data)
        body = _rar_literals(data) if packs else data
        method = 0x80 | (0x40 if solid and index else 0) | 4 << 10 if packs else 0
        fields = _varint(4) + _varint(len(data)) + _varint(0x20) + struct.pack("<I", zlib.crc32(data))
        fields += _varint(method) + b"\0" + _varint(len(name.encode())) + name.encode()
        extra = b"\x24\1\0\0\x0f" + bytes(32) if encrypted else b""
        sizes = (_varint(len(extra)) if extra else b"") + _varint(len(body))
        blocks.append(_rar_block(2, 2 | bool(extra) | (0x10 if split else 0), sizes + fields + extra) + body)
    return b"Rar!\x1a\7\1\0" + b"".join(blocks) + _rar_block(5, 0, b"\0")


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _rar_block(kind, flags, fields):
    header = _varint(len(fields) + 2) + bytes([kind, flags]) + fields
    return struct.pack("<I", zlib.crc32(header)) + header


def _rar_literals(data):
    """One compressed block in which every byte is its own 8-bit code, and there are no matches."""
    length_code = "".join("0001" if length in (0, 8) else "0000" for length in range(20))
    tables = int(length_code + "1" * 256 + "0" * 174, 2)  # 510 bits, so the last byte has 6
    body = ((tables << 8 * len(data) | int.from_bytes(data, "big")) << 2).to_bytes(64 + len(data), "big")
    flags, size = 0xC0 | 2 << 3 | 5, len(body).to_bytes(3, "little")
    return bytes([flags, 0x5A ^ flags ^ size[0] ^ size[1] ^ size[2]]) + size + body

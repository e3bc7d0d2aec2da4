"""Steam libraries and Source games for tests. Their VPKs come from srctools, unless they are too large for that."""

import struct
import zlib
from collections import defaultdict

from support.archives import make_vpk_set, write_tree


def gameinfo(title, *lines, app=0):
    """`lines` are those of `SearchPaths`, such as `game hl2`."""
    paths = "".join(f"\t\t\t{line}\r\n" for line in lines)
    system = (
        f"\tFileSystem\r\n\t{{\r\n\t\tSteamAppId {app} // the engine\r\n\t\tSearchPaths\r\n\t\t{{\r\n{paths}\t\t}}\r\n"
    )
    return f'"GameInfo"\r\n{{\r\n\tgame "{title}"\r\n{system}\t}}\r\n}}\r\n'.encode()


def write_vpk(path, files, preload=0):
    """`path` ends in `_dir.vpk` for a set with parts."""
    write_tree(path.parent, make_vpk_set(files, path.name, preload))
    return path


def write_large_vpk(path, files, preload=0):
    """A set of version 2 with one part. Names keep their case."""
    tree = defaultdict(lambda: defaultdict(list))
    part = bytearray()
    for name, data in files.items():
        folder, _, file_name = name.rpartition("/")
        stem, _, extension = file_name.rpartition(".")
        head, rest = data[:preload], data[preload:]
        entry = struct.pack("<IHHIIH", zlib.crc32(data), len(head), 0, len(part), len(rest), 0xFFFF)
        tree[extension][folder or " "].append(stem.encode() + b"\0" + entry + head)
        part += rest

    def listed(items):
        return b"".join(name.encode() + b"\0" + inner for name, inner in items) + b"\0"

    data = listed(
        (extension, listed((folder, b"".join(entries) + b"\0") for folder, entries in folders.items()))
        for extension, folders in tree.items()
    )
    header = struct.pack("<7I", 0x55AA1234, 2, len(data), 0, 0, 0, 0)
    write_tree(path.parent, {path.name: header + data, path.name.replace("_dir.", "_000."): part})
    return path


class Library:
    """A Steam library. With `steam`, it is one that that library lists."""

    def __init__(self, folder, steam=None):
        self.folder = folder
        self.apps = folder / "steamapps"
        (self.apps / "common").mkdir(parents=True)
        if steam:
            path = str(folder).replace("\\", "\\\\")
            text = f'"libraryfolders"\n{{\n\t"1"\n\t{{\n\t\t"path"\t\t"{path}"\n\t}}\n}}\n'
            (steam.apps / "libraryfolders.vdf").write_text(text, "utf-8")

    def program(self, name, app=0):
        (self.apps / f"appmanifest_{app}.acf").write_text(f'"AppState"\n{{\n\t"installdir"\t\t"{name}"\n}}\n')
        (self.apps / "common" / name).mkdir(exist_ok=True)
        return self.apps / "common" / name

    def game(self, title, mod, files, app=0):
        """A game with `files` in `MOD/MOD_pak_dir.vpk`. Returns the mod's folder."""
        folder = self.program(title, app) / mod
        lines = (f"game+mod {mod}/custom/*", f"game+mod {mod}/{mod}_pak.vpk", f"game {mod}", f"game {mod}/download")
        write_tree(folder, {"gameinfo.txt": gameinfo(title, *lines, app=app)})
        write_vpk(folder / f"{mod}_pak_dir.vpk", files)
        return folder


def write_unreal_game(folder, script_package, *packages):
    names = ("System/Core.u", "System/Engine.u", f"System/{script_package}.u", *packages)
    return write_tree(folder, dict.fromkeys(names, b""))

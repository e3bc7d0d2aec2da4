"""`gameinfo.txt`: a game's title, the Steam program that runs it, and where it looks for files."""

import re
from typing import NamedTuple

from levelport.core.files import Bytes
from levelport.formats.source import keyvalues

_CONTENT_ROLES = frozenset({"game", "mod", "custom_mod", "platform", "download"})  # not gamebin, nor game_lv
_ANCHOR = r"(?is)\|(gameinfo_path|all_source_engine_paths|appid_(\d{1,10}))\|[/\\]*(.*)"


class SearchLine(NamedTuple):
    """A folder, a VPK without the `_dir` of its name, or a pattern such as `custom/*`."""

    path: str
    """With forward slashes. Unless it is absolute or a field below says otherwise, it starts at the engine's folder."""
    in_mod: bool = False
    """It starts at the folder of `gameinfo.txt`."""
    app_id: int = 0
    """It starts at the folder of this Steam program."""


class GameInfo(NamedTuple):
    title: str = ""
    app_ids: tuple[int, ...] = ()
    """The Steam program whose engine runs it, then any whose content it asks for."""
    lines: tuple[SearchLine, ...] = ()
    """Those that give content, in order of precedence."""


def read_gameinfo(file: str, data: Bytes) -> GameInfo:
    """What is absent or makes no sense is left empty.

    >>> read_gameinfo("", b"GameInfo { FileSystem { SearchPaths { Game+Mod |GameInfo_Path|. } } }").lines
    (SearchLine(path='.', in_mod=True, app_id=0),)
    """
    root = next((block for _, block in keyvalues.parse(file, data).blocks()), keyvalues.Block())
    system = root.block("FileSystem")
    ids = [system.text("SteamAppId"), *(value for key, value in system.texts() if key == "additionalcontentid")]
    return GameInfo(
        title=(root.text("game") or root.text("title")).strip(),
        app_ids=tuple(int(text) for text in ids if re.fullmatch(r"[0-9]{1,10}", text.strip())),
        lines=tuple(
            _line(path.strip())
            for roles, path in (system.block("SearchPaths").texts())
            if path.strip() and _CONTENT_ROLES.intersection(roles.replace(" ", "").split("+"))
        ),
    )


def _line(path: str) -> SearchLine:
    path = path.replace("\\", "/")
    if anchored := re.fullmatch(_ANCHOR, path):
        return SearchLine(anchored[3], anchored[1].lower() == "gameinfo_path", int(anchored[2] or 0))
    return SearchLine(path)

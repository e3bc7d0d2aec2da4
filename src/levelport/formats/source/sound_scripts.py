"""Sound scripts and soundscapes: text files that give names to sounds, and say how to play them."""

import re
from collections.abc import Callable, Sequence

from levelport.core.files import Bytes
from levelport.core.text import decode_document, fold_path, numbers
from levelport.formats.source import keyvalues
from levelport.formats.source.keyvalues import Block

NORMAL_LEVEL = 75.0
"""Decibels."""

_MIXING_MARKS = "*#@><^)(}$!?&~`+% "  # before a file's name: streamed, dry, spatial stereo and so on
_NAMED_VALUES = {
    "vol_norm": 1.0, "pitch_norm": 100.0, "pitch_low": 95.0, "pitch_high": 120.0,
    "sndlvl_none": 0.0, "sndlvl_idle": 60.0, "sndlvl_static": 66.0, "sndlvl_norm": NORMAL_LEVEL,
    "sndlvl_talking": 80.0, "sndlvl_gunfire": 140.0,
    "attn_none": 0.0, "attn_norm": 0.8, "attn_idle": 2.0, "attn_static": 1.25, "attn_ricochet": 1.5,
    "attn_gunfire": 0.27,
}  # fmt: skip
_MOST_FILES = 1024  # the largest games list about a hundred
_MOST_CHUNKS = 64


class Scripts:
    """The named entries of the files that a manifest lists. Only a file that holds a wanted name is parsed."""

    def __init__(self, find: Callable[[str], Bytes | None], manifest: str, of_map: Sequence[str]) -> None:
        """The files `of_map` override the manifest's."""
        data = find(manifest)
        listed = [] if data is None else keyvalues.parse(manifest, data).blocks()
        paths = dict.fromkeys([*of_map, *(fold_path(path) for _, block in listed for _, path in block.texts())])
        self._files = {path: data for path in list(paths)[:_MOST_FILES] if (data := find(path)) is not None}
        self._texts = {path: decode_document(data).lower() for path, data in self._files.items()}
        self._entries: dict[str, dict[str, Block]] = {}

    def entry(self, name: str) -> Block | None:
        name = name.strip().lower()
        for path, text in self._texts.items():
            if name and name in text:
                if path not in self._entries:
                    self._entries[path] = dict(reversed(list(keyvalues.parse(path, self._files[path]).blocks())))
                if name in self._entries[path]:
                    return self._entries[path][name]
        return None


def file_name(name: str) -> str | None:
    """A sound's path below `sound/`; None when the name is no file's."""
    path = fold_path(name.strip().lstrip(_MIXING_MARKS))
    return path if re.search(r"\.(wav|mp3|ogg)$", path) else None


def waves(block: Block) -> list[str]:
    """The files of which an entry plays one."""
    names = (value for part in (block, block.block("rndwave")) for key, value in part.texts() if key == "wave")
    return list(dict.fromkeys(filter(None, map(file_name, names))))


def interval(block: Block, key: str, default: float) -> tuple[float, float]:
    """The least and the most of `0.5`, `10, 20`, `PITCH_NORM` or `SNDLVL_80dB`."""
    text = block.text(key).strip().lower()
    values = [_NAMED_VALUES[text]] if text in _NAMED_VALUES else numbers(text)[:2] or [default]
    return min(values), max(values)


def middle(block: Block, key: str, default: float) -> float:
    return sum(interval(block, key, default)) / 2


def sound_level(block: Block) -> float:
    """In decibels; 0 does not fade with distance. Older scripts give an attenuation instead."""
    if block.text("soundlevel") or not block.text("attenuation"):
        return middle(block, "soundlevel", NORMAL_LEVEL)
    attenuation = middle(block, "attenuation", 0)
    return 50 + 20 / attenuation if attenuation > 0 else 0


def has_loop_mark(data: Bytes) -> bool:
    """The games repeat only a WAV file with a cue point or a sampler's loop."""
    at = 12
    for _ in range(_MOST_CHUNKS if bytes(data[:4]) == b"RIFF" else 0):
        if bytes(data[at : at + 4]) in (b"cue ", b"smpl"):
            return True
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        at += 8 + size + size % 2
    return False

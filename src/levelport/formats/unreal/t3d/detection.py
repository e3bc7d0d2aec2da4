"""Telling T3D from other files, and one engine's from another's."""

import re

from levelport.core.errors import UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.core.text import decode_document

_HEAD = 4096
_SAMPLE = 1 << 20
_FIRST_BLOCK = (
    r"(?i)(?:\s|(?://|;)[^\n]*\n)*begin[ \t]+(?:map|level|actor|brush|polylist|polygon|staticmesh)(?:\s|$)(?![ \t]*=)"
)
_BLANK = r"(?im)^[ \t]*"
_UE2_SIGNS = _BLANK + r"(?:Begin (?:Surface|Object|Level)\b|PhysicsVolume=|StaticMesh=|DrawScale3D=)"
_UE1_SIGNS = _BLANK + r'(?:Pan[ \t]+U=|Tag=[^"]|Name=|AIProfile\(|Level=|Skin=|Begin Polygon .{0,99}Texture=[^.\s]+\s)'
_UE3_SIGNS = _BLANK + r"Begin (?:Level\b|Actor [^\n]*Archetype=)"
_UE4_SIGNS = _BLANK + r"(?:Begin (?:Actor|Object) Class=/|ActorLabel=|RootComponent=)"


def is_t3d(data: Bytes) -> bool:
    """Whether this starts as T3D text of any engine, read by levelport or not."""
    return re.match(_FIRST_BLOCK, decode_text(data[:_HEAD])) is not None


def guess_engine(data: Bytes) -> int:
    """1 or 2: the engine whose classes fit this text best. It is 2 for UE3's text, and where nothing tells."""
    return engine_of(decode_text(data[:_SAMPLE]))


def decode_text(data: Bytes) -> str:
    """With `\\n` for line ends. Clipboard tools save UTF-16 without its mark."""
    is_bare_utf16 = len(data) >= 4 and data[0] and not data[1] and not data[3]
    return decode_document(b"\xff\xfe" + bytes(data) if is_bare_utf16 else data)


def engine_of(text: str) -> int:
    sample = text[:_SAMPLE]
    return 1 if not re.search(_UE2_SIGNS, sample) and re.search(_UE1_SIGNS, sample) else 2


def is_ue3(file: str, text: str) -> bool:
    """UE3's text keeps UE2's units and brushes, and can be read. That of later engines is refused."""
    sample = text[:_SAMPLE]
    if re.search(_UE4_SIGNS, sample):
        raise UnsupportedFormatError(
            f"{file}: this is T3D text of Unreal Engine 4 or 5 (UE4, UE5); levelport reads that of engines 1 to 3"
        )
    return re.search(_UE3_SIGNS, sample) is not None

"""The blocks that draw a level's BSP. They lie in its Level object amid undecoded data, so they are searched for."""

import re
from collections.abc import Callable
from typing import NamedTuple

from levelport.core.binary import Cursor, Span
from levelport.core.errors import FormatError
from levelport.formats.thief.resources.render_data import RenderData, read_render_data, write_render_data

_SIGNATURE = re.compile(rb"\x01\0\0\0\xe0\xff\xff\xff\0\0\0\0")  # 1, a stride of -32, 0
_SIGNATURE_OFFSET = 0x44
_SIZE_BYTES = 4
_FARTHEST = 1e6
_MATERIAL_NAME = re.compile(r"[ -~]{1,62}")
_MOST_FAULTS = 100  # each can cost a pass over the whole object


class Block(NamedTuple):
    offset: int
    """Of the render data, within the span."""
    size: int
    stated_size: int
    """The word before the render data. It equals `size` in the maps that have been checked, and is not relied on."""
    render: RenderData
    """In world space, with each section named after its material."""


def scan_blocks(span: Span, on_fault: Callable[[FormatError], object] | None = None) -> list[Block]:
    """The blocks in the bytes of a Level object, in order. A level can have none.

    What begins as a block does and is not one is passed over, and given to `on_fault`.
    """
    blocks: list[Block] = []
    faults = 0
    position = _SIZE_BYTES + _SIGNATURE_OFFSET
    while hit := _SIGNATURE.search(span.data, position):
        offset = hit.start() - _SIGNATURE_OFFSET
        try:
            blocks.append(_read_block(span, offset))
            position = hit.start() + blocks[-1].size
        except FormatError as error:
            faults += 1
            if faults > _MOST_FAULTS:
                raise span.error(offset, f"more than {_MOST_FAULTS} BSP blocks are damaged") from error
            if on_fault:
                on_fault(error)
            position = hit.start() + 1
    return blocks


def _read_block(span: Span, offset: int) -> Block:
    cursor = Cursor(span, offset)
    render = read_render_data(cursor)
    if not len(render.vertices) or not render.sections:
        raise span.error(offset, "a BSP block is empty")
    for section in render.sections:
        if not _MATERIAL_NAME.fullmatch(section.name):
            raise span.error(offset, "a BSP block has a section that is not named after a material")
        if section.first_vertex + section.vertex_count > len(render.vertices):
            raise span.error(offset, f"a section reaches past the {len(render.vertices):,} vertices")
    if not all(-_FARTHEST < low <= high < _FARTHEST for low, high in zip(*render.bounds, strict=True)):
        raise span.error(offset, "a BSP block's bounds are not a box")
    return Block(offset, cursor.offset - offset, span.unpack("<I", offset - _SIZE_BYTES)[0], render)


def write_block(render: RenderData) -> bytes:
    """The render data after its size."""
    if render.stride != -32:
        raise ValueError("a BSP block has packed vertices")
    data = write_render_data(render)
    return len(data).to_bytes(_SIZE_BYTES, "little") + data

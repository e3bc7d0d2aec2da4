"""The baked light of the built world."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from levelport.core import limits
from levelport.core.arrays import Floats, Ints, Pixels, Records, dot, within
from levelport.core.atlas import LARGEST_IMAGE, pack_atlas
from levelport.core.images import Image
from levelport.formats.unreal import Export, Package
from levelport.formats.unreal.light_maps import Shadow, read_shadows
from levelport.formats.unreal.model import Model, ModelTail
from levelport.formats.unreal.native import NativeReader
from levelport.games.unreal.colours import light_page
from levelport.games.unreal.lamps import Lamp
from levelport.games.unreal.relighting import relit, unpacked_bits

_PAGE_SIDE = 512  # of UE2's light map textures


class Lighting(NamedTuple):
    """What light maps are made from, where a map does not store them finished."""

    lamps: Mapping[int, Lamp]
    """By the actor's number."""
    ambients: Floats
    """For each zone."""


def stored_pages(package: Package, export: Export, model: Model, tail: ModelTail, lighting: Lighting) -> list[Image]:
    """UE2's light map textures, in their order."""
    images = [texture.image for texture in tail.light_map_textures]
    limits.check(package.file, "the number of light map texels", len(images) * _PAGE_SIDE**2, limits.LUXELS)
    blank = {page: np.zeros((_PAGE_SIDE, _PAGE_SIDE, 3), np.uint8) for page, image in enumerate(images) if not image}
    maps = tail.light_maps
    fits = (within(maps["offset"], maps["size"], _PAGE_SIDE) & (maps["size"] > 0)).all(axis=1)
    maps = maps[np.isin(maps["texture"], list(blank)) & fits & within(maps["surf"], 1, len(model.surfs))]
    all_shadows = NativeReader(package, export).run(lambda reader: read_shadows(reader, maps)) if len(maps) else []
    work = sum(int(area) * (len(own) + 1) for area, own in zip(maps["size"].prod(axis=1), all_shadows, strict=True))
    limits.check(package.file, "the work of relighting it", work, limits.LUXELS * 4)
    for record, shadows in zip(maps, all_shadows, strict=True):
        (left, top), (width, height) = record["offset"].tolist(), record["size"].tolist()
        lit_by = [(lighting.lamps[s.light], _placed(s, width, height)) for s in shadows if s.light in lighting.lamps]
        frame = np.array([record["base"], record["x_axis"], record["y_axis"]])
        ambient = lighting.ambients.take(record["zone"], axis=0, mode="clip")
        texels = relit((width, height), frame, model.surfs[record["surf"]]["plane"][:3], ambient, lit_by)
        blank[int(record["texture"])][top : top + height, left : left + width] = texels
    return [light_page(image.rgba() if image else blank[page]) for page, image in enumerate(images)]


def _placed(shadow: Shadow, width: int, height: int) -> Pixels:
    visible = np.zeros((height, width), np.uint8)
    right, bottom = shadow.left + shadow.width, shadow.top + shadow.height
    is_inside = 0 <= shadow.left < right <= width and 0 <= shadow.top < bottom <= height
    if is_inside and 0 < shadow.stride * shadow.height <= len(shadow.bits):
        bits = unpacked_bits(shadow.bits, shadow.width, shadow.height, shadow.stride)
        visible[shadow.top : bottom, shadow.left : right] = bits
    return visible


class Ue1Light(NamedTuple):
    pages: list[Image]
    polygon_pages: Ints
    """-1 for a polygon without a light map."""
    uvs: Floats


def ue1_light(
    file: str, model: Model, tail: ModelTail, nodes: Records, corners: Floats, lighting: Lighting
) -> Ue1Light | None:
    """A light map lies along its surface's texture axes, from its own pan and at its own scale."""
    maps = tail.light_maps
    sizes = np.stack([maps["width"], maps["height"]], axis=1).astype(np.int64)
    is_sound = ((sizes > 0) & (sizes <= LARGEST_IMAGE) & (maps["scale"] > 0)).all(axis=1)
    numbers = model.surfs["light_map"][nodes["surf"]]
    is_lit = (numbers >= 0) & np.append(is_sound, False).take(numbers, mode="clip")
    used, first_nodes, images = np.unique(numbers[is_lit], return_index=True, return_inverse=True)
    if not len(used):
        return None
    limits.check(file, "the number of light map texels", int(sizes[used].prod(axis=1).sum()), limits.LUXELS // 16)
    lit = [
        _ue1_texels(model, tail, maps[n], node, lighting)
        for n, node in zip(used, nodes[is_lit][first_nodes], strict=True)
    ]
    padded = np.pad(np.concatenate([texels.reshape(-1, 3) for texels in lit]), ((0, 0), (0, 1)))
    atlas = pack_atlas(padded.view(np.uint32).ravel(), sizes[used, 0], sizes[used, 1])

    image_of_node = np.zeros(len(nodes), np.int64)
    image_of_node[is_lit] = images
    image_of_corner = image_of_node.repeat(nodes["vertex_count"])
    surfs, records = model.surfs[nodes["surf"]].repeat(nodes["vertex_count"]), maps[used[image_of_corner]]
    offsets = corners - model.points[surfs["base"]]
    along = np.stack([dot(offsets, model.vectors[surfs[axis]]) for axis in ("texture_u", "texture_v")], axis=1)
    texels = np.nan_to_num((along - records["pan"][:, :2]) / records["scale"]).clip(
        -0.5, sizes[used[image_of_corner]] - 0.5
    )
    pages = [light_page(page[..., None].view(np.uint8)) for page in atlas.pages]
    return Ue1Light(pages, np.where(is_lit, atlas.page[image_of_node], -1), atlas.uvs(image_of_corner, texels))


def _ue1_texels(model: Model, tail: ModelTail, record: Records, node: Records, lighting: Lighting) -> Pixels:
    surf, width, height = model.surfs[node["surf"]], int(record["width"]), int(record["height"])
    base, plane = model.points[surf["base"]], node["plane"]
    axes = np.nan_to_num(
        np.array([model.vectors[surf["texture_u"]], model.vectors[surf["texture_v"]], plane[:3]], float)
    )
    to_world = np.linalg.pinv(axes)
    origin = base + to_world @ (record["pan"][0], record["pan"][1], plane[3] - plane[:3] @ base)
    frame = np.array([origin, to_world[:, 0] * record["scale"][0], to_world[:, 1] * record["scale"][1]])

    lit_by, stride, at = [], (width + 7) // 8, int(record["first_bit_byte"])
    for number in tail.lights[record["first_light"] :][:256].tolist() if record["first_light"] >= 0 else ():
        if not number or not 0 <= at <= len(tail.light_bits) - stride * height:
            break
        if number in lighting.lamps:
            lit_by.append((lighting.lamps[number], unpacked_bits(tail.light_bits[at:], width, height, stride)))
        at += stride * height
    ambient = lighting.ambients.take(node["zones"][1], axis=0, mode="clip")
    return relit((width, height), frame, plane[:3], ambient, lit_by)

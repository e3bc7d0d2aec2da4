"""Materials in full; images as their size and encoding."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from levelport.core.images import Image
from levelport.export.json_level.values import Number, Pair, Triple, record_of
from levelport.export.report import Count
from levelport.level import Material, Texture

UvRows = Annotated[tuple[Triple, Triple], Meta(description="The texture is read at rows * (u, v, 1).")]


class LayerRecord(Struct):
    """A coat that is painted over the material and the layers before it."""

    name: str
    colour: Triple
    texture: int | None
    uv_transform: UvRows
    coverage: Annotated[int | None, Meta(description="Its alpha, at the mesh's coordinates, says how much shows.")]
    uv_per_height: Annotated[tuple[float, float], Meta(description="Added for each metre of the mesh's Y.")]


class MaterialRecord(Struct):
    """What a surface looks like. Textures are given by index."""

    name: str
    colour: Triple
    opacity: Number
    texture: int | None
    second_texture: int | None
    blend: Literal["opaque", "mask", "alpha", "add", "multiply"]
    mask_threshold: Number
    two_sided: bool
    unlit: bool
    found: Annotated[bool, Meta(description="False when this stands in for a missing material or texture.")]
    uv_transform: UvRows
    uv_speed: Annotated[Pair, Meta(description="Repeats per second, added after uv_transform.")]
    opacity_texture: Annotated[int | None, Meta(description="Its alpha is used in place of the texture's.")]
    glow: Annotated[Triple, Meta(description="Added after lighting. It multiplies glow_texture, or stands alone.")]
    glow_texture: int | None
    glow_mask: Annotated[int | None, Meta(description="Its alpha says where the surface glows and is not lit.")]
    normal_texture: Annotated[int | None, Meta(description="Green points down the image.")]
    layers: list[LayerRecord]
    shows_sky: bool
    colour_known: Annotated[bool, Meta(description="False when the colour is a guess.")]
    second_colour: Annotated[Triple | None, Meta(description="Multiplies second_texture, in place of colour.")]
    frames: Annotated[tuple[int, ...], Meta(description="Textures that are shown in turn, in place of texture.")]
    frame_rate: Annotated[Number, Meta(description="Frames per second.")]
    is_water: Annotated[bool, Meta(description="It ripples and mirrors the sky. The colour is that of its depths.")]
    decal_order: Annotated[int | None, Meta(description="Drawn over its surface, and over decals of lower order.")]
    shine: Annotated[Number, Meta(description="How much of the nearest probe it mirrors, from 0 to 1.")]


class ImageRecord(Struct):
    """The size and encoding of an image."""

    format: Literal["dxt1", "dxt3", "dxt5", "rgba8", "bgra8", "bgr8", "rgba16f", "rgb9e5"]
    width: Count
    height: Count
    mip_count: Count


class TextureRecord(Struct):
    """An image that repeats along each axis that is not clamped."""

    name: str
    image: ImageRecord
    clamp_u: bool
    clamp_v: bool


def material_record(material: Material) -> MaterialRecord:
    return record_of(MaterialRecord, material, layers=[record_of(LayerRecord, layer) for layer in material.layers])


def texture_record(texture: Texture) -> TextureRecord:
    return record_of(TextureRecord, texture, image=image_record(texture.image))


def image_record(image: Image) -> ImageRecord:
    return record_of(ImageRecord, image, mip_count=len(image.mips))

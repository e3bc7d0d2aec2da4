"""`Texture` with its subclasses, `Palette` and `Cubemap`."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from levelport.core.arrays import Pixels
from levelport.core.errors import FormatError
from levelport.core.images import Image
from levelport.formats.unreal.native import COLOUR, U16, NativeReader
from levelport.formats.unreal.package import Package
from levelport.formats.unreal.pixels import Mip, TextureFormat, to_image, usable_mips
from levelport.formats.unreal.tables import Export
from levelport.formats.unreal.values import Reference

_PALETTE_SIZE = 256
_CUBE_FACES = 6


class Texture(Struct, frozen=True, eq=False):
    """Texels as stored. A cubemap, and a texture that the game animates, have a size and no texels of their own."""

    source: str
    """The file and the object, for messages."""
    format: int
    """A `TextureFormat`."""
    width: int
    """`USize`, which surfaces divide their texture coordinates by. The largest mip can be smaller."""
    height: int
    mips: tuple[Mip, ...]
    palette: Reference | None
    colours: Pixels | None
    """The palette's, when it is in the same package and can be read."""
    masked: bool
    has_alpha: bool
    """`bAlphaTexture`"""
    faces: tuple[Reference | None, ...]
    """A cubemap's six textures; otherwise empty."""
    unread: int
    """Bytes at the object's end that are not understood, such as a fire texture's sparks."""

    def image(self, colours: Pixels | None = None, *, masked: bool = False) -> Image:
        """DXT and RGBA8 pass through; the other formats become RGBA8.

        `colours` is for a palette from another package. A palette's alpha counts only in an alpha texture, and its
        entry 0 is clear in a masked one. In UE1 a surface's flag masks any texture: that is `masked`.
        """
        palette = self.colours if colours is None else colours
        if palette is not None:
            palette = palette.copy()
            if not self.has_alpha:
                palette[:, 3] = 255
            if masked or self.masked:
                palette[0] = 0  # black, as the engine has it: the key colour would bleed into the edges
        try:
            return to_image(self.format, self.mips, palette)
        except ValueError as cause:
            raise FormatError(f"{self.source}: {cause}") from None

    def heights(self) -> NDArray[np.uint16]:
        """The (height, width) values of a G16 texture."""
        try:
            if self.format != TextureFormat.G16:
                raise ValueError("it is not a G16 height map")
            largest = usable_mips(self.format, self.mips)[0]
        except ValueError as cause:
            raise FormatError(f"{self.source}: {cause}") from None
        return np.frombuffer(largest.data, U16).reshape(largest.height, largest.width)


def read_texture(package: Package, export: Export) -> Texture:
    """An object of the class `Texture`, or of a subclass such as `Cubemap` or `FireTexture`."""
    return NativeReader(package, export).run(_read)


def read_palette(package: Package, export: Export) -> Pixels:
    """(256, 4): red, green, blue and alpha. A shorter palette is filled up with black."""
    return NativeReader(package, export, "Palette").run(_read_palette)


def _read(reader: NativeReader) -> Texture:
    package = reader.package
    properties = package.object(reader.export)
    mips = _read_mips(reader)
    if package.dialect.engine == 1 and properties.flag("bHasComp"):
        _read_mips(reader)  # the same picture again, compressed
    is_cubemap = reader.export.class_name.lower() == "cubemap"
    faces = [properties.get("Faces", face) for face in range(_CUBE_FACES if is_cubemap else 0)]
    palette = properties.reference("Palette")
    return Texture(
        source=f"{package.file}: {reader.span.name}",
        format=properties.integer("Format", TextureFormat.P8),
        width=properties.integer("USize", mips[0].width if mips else 0),
        height=properties.integer("VSize", mips[0].height if mips else 0),
        mips=mips,
        palette=palette,
        colours=_own_colours(package, palette),
        masked=properties.flag("bMasked"),
        has_alpha=properties.flag("bAlphaTexture"),
        faces=tuple(face if isinstance(face, Reference) else None for face in faces),
        unread=reader.remaining,
    )


def _read_mips(reader: NativeReader) -> tuple[Mip, ...]:
    return tuple(Mip(reader.lazy_bytes(), *reader.unpack("<ii2x")) for _ in range(reader.count(11)))


def _own_colours(package: Package, palette: Reference | None) -> Pixels | None:
    export = package.resolve(palette)
    try:
        return read_palette(package, export) if export else None
    except FormatError:
        return None  # the texture's size is still of use, and `image` says what is missing


def _read_palette(reader: NativeReader) -> Pixels:
    stored = reader.array(COLOUR)[:_PALETTE_SIZE]
    colours = np.zeros((_PALETTE_SIZE, 4), np.uint8)
    colours[: len(stored)] = stored
    return colours

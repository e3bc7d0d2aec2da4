"""Materials and their textures, from whatever files can be found."""

import re
from collections.abc import Callable, Sequence

from msgspec import structs

from levelport.core.colour import srgb_to_linear
from levelport.core.errors import FormatError
from levelport.core.files import Bytes
from levelport.core.ledger import Ledger
from levelport.core.text import fold_path
from levelport.formats.source.lumps import SurfaceFlag
from levelport.formats.source.vmt import Vmt, read_material
from levelport.formats.source.vtf import read_vtf
from levelport.games.source.brush_entities import Tint
from levelport.games.source.texinfo import Texinfos
from levelport.level import Blend, Colour, Material, Texture

_UNLIT_SHADERS = re.compile(r"unlit|sprite|monitor|modulate|decalmodulate|sky")
_SEE_THROUGH_SHADERS = re.compile(r"water|refract|shatteredglass")
_GREY: Colour = (0.5, 0.5, 0.5)
_WATER: Colour = (0.03, 0.09, 0.12)
_WATER_OPACITY = 0.7
_STAND_IN_OPACITY = 0.4  # of glass, fences and leaves whose texture is missing
_NOT_FOUND = "not packed in the map"
_NO_TINT = Tint()


class Materials:
    """Makes each of a level's materials and textures once, when a face first asks for it."""

    def __init__(self, texinfos: Texinfos, find: Callable[[str], Bytes | None], ledger: Ledger) -> None:
        self.materials: list[Material] = []
        self.textures: list[Texture] = []
        self._texinfos = texinfos
        self._find = find
        self._ledger = ledger
        self._indices: dict[Material, int] = {}
        self._by_texdata: dict[int, Material] = {}
        self._by_names: dict[tuple[str, ...], Material] = {}
        self._by_texture_path: dict[str, int | None] = {}
        self._accounted: set[str] = set()

    def index(self, texinfo: int, tint: Tint) -> int:
        """A place in `materials`. The compiler's copies of a material, one for each cube map, share one."""
        texdata = int(self._texinfos.texdata[texinfo])
        if texdata not in self._by_texdata:
            self._by_texdata[texdata] = self._read(texdata, int(self._texinfos.flags[texinfo]))
        return self.add(_tinted(self._by_texdata[texdata], tint))

    def named(self, candidates: Sequence[str], tint: Tint = _NO_TINT) -> int:
        """A place in `materials` for the first of these names that is found, or for a stand-in with the first name."""
        names = tuple(fold_path(name).removesuffix(".vmt") for name in candidates) or ("",)
        if names not in self._by_names:
            self._by_names[names] = self._first_found(
                names, Material(names[0], _GREY, found=False, colour_known=False), 0
            )
        return self.add(_tinted(self._by_names[names], tint))

    def add(self, material: Material) -> int:
        if material not in self._indices:
            self._indices[material] = len(self.materials)
            self.materials.append(material)
        return self._indices[material]

    def _read(self, texdata: int, flags: int) -> Material:
        if texdata < 0:
            return Material("", _GREY, found=False)
        name = self._texinfos.base_names[texdata]
        red, green, blue = self._texinfos.average_colours[texdata].tolist()
        stand_in = _stand_in(name, (red, green, blue), flags)
        return self._first_found((self._texinfos.names[texdata], name), stand_in, flags)

    def _first_found(self, names: Sequence[str], stand_in: Material, flags: int) -> Material:
        name = stand_in.name
        try:
            vmt = next(filter(None, (read_material(candidate, self._find) for candidate in names)), None)
        except FormatError as error:
            self._account(name, "its file is damaged", "bad-material", str(error))
            return stand_in
        if vmt is None or vmt.missing_include:
            self._account(name, _NOT_FOUND, "missing-material", f"{name} was not found; it has its average colour.")
            return _as_water(stand_in, vmt) if vmt and flags & SurfaceFlag.WARP else stand_in
        if flags & SurfaceFlag.WARP and _SEE_THROUGH_SHADERS.match(vmt.shader):
            self._account(name)
            return structs.replace(_as_water(stand_in, vmt), found=True)
        material = self._from_vmt(stand_in, vmt)
        self._account(name, "" if material.found else "its texture is missing or damaged")
        return material

    def _from_vmt(self, stand_in: Material, vmt: Vmt) -> Material:
        path, second_path = vmt.texture("$basetexture"), vmt.texture("$basetexture2")
        texture = self._texture(path) if path else None
        shared = {"two_sided": vmt.flag("$nocull"), "unlit": bool(_UNLIT_SHADERS.match(vmt.shader))}
        if texture is None and (path or _SEE_THROUGH_SHADERS.match(vmt.shader)):
            return structs.replace(stand_in, found=not path, **shared)
        opacity = min(max(vmt.number("$alpha", 1), 0), 1)
        material = Material(
            stand_in.name,
            _linear(vmt.colour("$color") or (1.0, 1.0, 1.0)),
            opacity,
            texture,
            self._texture(second_path) if second_path and texture is not None else None,
            _blend(vmt, opacity),
            min(max(vmt.number("$alphatestreference", 0), 0), 1) or 0.5,
        )
        return structs.replace(material, **shared)

    def _texture(self, path: str) -> int | None:
        if path not in self._by_texture_path:
            self._by_texture_path[path] = self._read_texture(path)
        return self._by_texture_path[path]

    def _read_texture(self, path: str) -> int | None:
        tally, name = self._ledger["textures"], path.removeprefix("materials/").removesuffix(".vtf")
        tally.read += 1
        try:
            data = self._find(path)
            vtf = None if data is None else read_vtf(path, data)
        except FormatError as error:
            tally.fail("its file is damaged")
            self._ledger.note("bad-texture", str(error), name)
            return None
        if vtf is None:
            tally.fail(_NOT_FOUND)
            self._ledger.note("missing-texture", f"The texture {name} was not found.", name)
            return None
        tally.converted += 1
        self.textures.append(Texture(name, vtf.image, vtf.clamp_u, vtf.clamp_v))
        return len(self.textures) - 1

    def _account(self, name: str, failure: str = "", code: str = "", message: str = "") -> None:
        if name in self._accounted:
            return
        self._accounted.add(name)
        tally = self._ledger["materials"]
        tally.read += 1
        if failure:
            tally.fail(failure)
        else:
            tally.converted += 1
        if code:
            self._ledger.note(code, message, name)


def _stand_in(name: str, average: Colour, flags: int) -> Material:
    """From what the map stores. The compiler writes black when it could not find the texture either."""
    if flags & SurfaceFlag.WARP:
        return Material(name, _WATER, _WATER_OPACITY, blend=Blend.ALPHA, found=False)
    colour = average if any(average) or "black" in name else _GREY
    if flags & SurfaceFlag.TRANSLUCENT:
        return Material(name, colour, _STAND_IN_OPACITY, blend=Blend.ALPHA, found=False)
    return Material(name, colour, found=False)


def _as_water(stand_in: Material, vmt: Vmt) -> Material:
    fog = vmt.colour("$fogcolor")
    return structs.replace(stand_in, colour=_linear(fog)) if fog else stand_in


def _blend(vmt: Vmt, opacity: float) -> Blend:
    if vmt.flag("$additive"):
        return Blend.ADD
    if "modulate" in vmt.shader:
        return Blend.MULTIPLY
    if vmt.flag("$alphatest"):
        return Blend.MASK
    # With these two, the texture's alpha is a mask for something else.
    has_alpha = vmt.flag("$translucent") and not (vmt.flag("$selfillum") or vmt.flag("$basealphaenvmapmask"))
    return Blend.ALPHA if has_alpha or opacity < 1 else Blend.OPAQUE


def _linear(colour: Colour) -> Colour:
    red, green, blue = srgb_to_linear([min(channel, 16) for channel in colour]).tolist()
    return red, green, blue


def _tinted(material: Material, tint: Tint) -> Material:
    if tint == Tint():
        return material
    red, green, blue = (own * added for own, added in zip(material.colour, tint.colour, strict=True))
    blend = material.blend
    if tint.additive:
        blend = Blend.ADD
    elif tint.opacity < 1 and blend in (Blend.OPAQUE, Blend.MASK):
        blend = Blend.ALPHA
    return structs.replace(material, colour=(red, green, blue), opacity=material.opacity * tint.opacity, blend=blend)

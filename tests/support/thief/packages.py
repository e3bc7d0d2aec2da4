"""Makes script packages, gamesys files and maps for tests.

    gamesys = ClassesBuilder()
    gamesys.archetype("D_1", "Crate", "Engine.Actor", ObjectMesh=mesh("Crate"), Worth=5)
    files = system_files(gamesys)                    # {"Core.t3u": bytes, "Engine.t3u": ..., "T3Gamesys.t3u": ...}

    m = MapBuilder(Title="Yard")                     # the LevelInfo's tags
    crate = m.actor("D_1", (0, 0, 16), (0, 16384, 0), DrawScale=2.0, StaticMesh=m.proxy("Crate"))
    lamp = m.actor("Light", LightColor=light_color(200, 30, 100), FleshLightType=Enum(6))
    m.link("RigidAttachment", crate, lamp, m_parentBone="hp_lid")
    data = m.build(bsp=render_blocks)

Keyword arguments of actors and classes are gamesys properties: those of `ACTOR_SCRIPT`, or `prop<number>`. A value's
Python type gives its stored type as in `support.unreal.values`; besides, there are `Enum`, `Bits`, `ClassRef` and
`RawBlock`, and a tuple is a fixed array.
"""

import re
import struct
from dataclasses import dataclass

from support.unreal.container import ACTOR, PUBLIC, Container, Entry, Lazy
from support.unreal.values import Byte, Name, Raw, Ref, Struct, compact, floats, ints, rotator, string, vector

CORE_SCRIPT = """class Object;
struct Vector { var() float X, Y, Z; };
struct Rotator { var() int Pitch, Yaw, Roll; };
struct Color { var() byte B, G, R, A; };
"""

ACTOR_SCRIPT = """class Actor extends Object native;
enum EFleshLightType { FL_Unknown, FL_Omni, FL_OmniNoShadow, FL_Unsupported, FL_Ambient, FL_AmbientVertex, FL_Spot,
    FL_SpotNoShadow, FL_Directional, FL_DirectionalNoShadow, FL_Project };
enum eShadowCastingType { ShadowCasting_True, ShadowCasting_False };
enum EMetal { Metal_Tin, Metal_Copper, Metal_Gold = 7, };
struct RenderObjectMeshStruct { var() string Name, Skin; };
struct LightColorStruct { var() byte LightBrightness, LightHue, LightSaturation; };
struct LightShapeStruct { var() byte LightRadius, LightPeriod, LightPhase, LightCone, LightInnerRadius; };
struct Coin { var() EMetal Metal; var() EWear Wear; var() array<name> Marks; };
var(Movement) vector Location;
var(Movement) rotator Rotation;
var runtimeinstantiated(43) StaticMesh StaticMesh;
var inherited(45) Model Brush;
var runtimeinstantiated(47) vector PrePivot;
var(Render) runtimeinstantiated(48) float DrawScale "How large; 1 is as modelled.";
var(Render) inherited(56) CustomEditor RenderObjectMeshStruct ObjectMesh;
var(Events) inherited(79) name Tag;
var(Object) inherited(82) string Group;
var(Render) runtimeinstantiated(86) bool bHidden;
var(Scripts) inherited(92) array<name> TriggerScripts;
var(Lighting) inherited(116) LightColorStruct LightColor;
var(Lighting) inherited(118) LightShapeStruct LightShape;
var(Inventory) inherited(176) name InvName;
var(Books) inherited(455) string BookFileName;
var(Render) inherited(737) eShadowCastingType CastShadows;
var(Lighting) inherited(881) EFleshLightType FleshLightType;
var(Lighting) inherited(1487) bool bLightOn;
var(Start) inherited(1765) string TeleportDestName;
var(Lighting) inherited(1807) vector LightHardpointOffset;
var(Loot) inherited(4000) int Worth;
var(Loot) inherited(4001) EMetal Metal;
var(Loot) inherited(4002) bitfield EWear { Wear_Bent, Wear_Dull, Wear_Split } Wear;
var(Loot) inherited(4003) array<Coin> Purse;
var(Loot) inherited(4004) array<EMetal> Alloy;
var(Loot) inherited(4005) int Pockets[3];
var(Loot) inherited(4006) class<Actor> Shards;
var(Loot) inherited(4007) byte Grade;
"""

_PARENTS = {
    **dict.fromkeys(
        ["StaticMeshActor", "Brush", "Camera", "Emitter", "FX", "Pawn", "PlayerStart", "AmbientSound", "Info"], "Actor"
    ),
    "Volume": "Brush",
    "ZoneInfo": "Info",
    "LevelInfo": "ZoneInfo",
}
NUMBERS = {name: int(number) for number, name in re.findall(r"\((\d+)\)[^\"\n]*? (\w+)(?:\[\d\]| \"|;)", ACTOR_SCRIPT)}
_RUNTIME = {int(number) for number in re.findall(r"runtimeinstantiated\((\d+)\)", ACTOR_SCRIPT)}


class Enum(Byte):
    pass


class Bits(int):
    pass


class ClassRef(Ref):
    pass


@dataclass
class RawBlock:
    """Any bytes under any type bits."""

    bits: int
    data: bytes


_TYPE_BITS = {ClassRef: 1, Ref: 2, type(None): 2, str: 4, Struct: 8, float: 0x10, int: 0x20, Byte: 0x40, bool: 0x80}
_TYPE_BITS |= {Name: 0x100, Enum: 0x200, list: 0x400, Bits: 0x800}


def mesh(name, skin="Default"):
    return Struct("RenderObjectMeshStruct", Name=name, Skin=skin)


def light_color(brightness, hue=0, saturation=0):
    return _byte_struct("LightColorStruct", LightBrightness=brightness, LightHue=hue, LightSaturation=saturation)


def light_shape(radius, cone=0, period=0):
    return _byte_struct("LightShapeStruct", LightRadius=radius, LightPeriod=period, LightCone=cone)


def _byte_struct(name, **members):
    return Struct(name, **{member: Byte(value) for member, value in members.items() if value})


@dataclass
class _Entry(Entry):
    gamesys: dict
    links: list
    parent: int = 0
    class_head: bytes = b""
    """Of a class, what lies between its links and its tags."""


class PackageBuilder(Container):
    """Any package. Before licensee 44 the summary has no static data offset, and before 22 it is the stock one."""

    def __init__(self, version=95, licensee=133, *, has_gamesys=True, names=("None",)):
        super().__init__(version, licensee, names=names)
        self.has_gamesys = has_gamesys
        self._counts = {}

    def add(self, class_name, name=None, /, *, native=b"", outer=0, flags=PUBLIC, gamesys=None, **tags):
        """An export. Its class is `Package.Class`; a plain name is an archetype if like `D_1`, else of Engine."""
        stem = class_name.rpartition(".")[2]
        if name is None:
            self._counts[stem] = self._counts.get(stem, -1) + 1
            name = f"{stem}__{self._counts[stem]}"
        pieces = native if isinstance(native, list) else [native]
        self.exports.append(_Entry(self.class_ref(class_name), name, outer, flags, tags, pieces, gamesys or {}, []))
        return Ref(len(self.exports))

    def class_ref(self, name):
        package = "" if "." in name else "T3Gamesys." if re.fullmatch(r"[A-Za-z]_\d+", name) else "Engine."
        return ClassRef(self.imported("Class", package + name))

    def link(self, kind, source, destination, **tags):
        link = self.add(f"{kind}LinkDataObject", native=compact(source, destination), **tags)
        self.entry(source).links.append(link)
        return link

    def proxy(self, resource, low=(-8, -8, 0), high=(8, 8, 16), materials=()):
        names = ints(len(materials)) + b"".join(map(self.name, materials))
        return self.add("StaticMesh", native=string(resource) + names + floats(*low, *high) + b"\1")

    def model(self, low=(0, 0, 0), high=(0, 0, 0)):
        return self.add("Model", native=floats(*low, *high) + b"\1" + bytes(29))

    def texture(self, name, width, height, indices, colours):
        """A paletted texture. `colours` are the bytes of red, green, blue and alpha."""
        palette = self.add("Palette", native=compact(len(colours) // 4) + colours)
        mips = [compact(1), Lazy(compact(len(indices)) + indices), ints(width, height) + bytes(2)]
        return self.add("Texture", name, native=mips, Palette=palette, USize=width, VSize=height)

    def value(self, value):
        if isinstance(value, RawBlock):
            return value.data
        if isinstance(value, bool | Bits):
            return struct.pack("<I" if isinstance(value, Bits) else "?", value)
        return super().value(value)

    def blocks(self, gamesys):
        data = b""
        for name, value in gamesys.items():
            number = NUMBERS.get(name) or int(name.removeprefix("prop"))
            elements = value if isinstance(value, tuple) else (value,)
            bits = elements[0].bits if isinstance(elements[0], RawBlock) else _TYPE_BITS[type(elements[0])]
            data += struct.pack("<HHI", number, bits | (0x4000 if number in _RUNTIME else 0), len(elements))
            data += b"".join(ints(len(stored)) + stored for stored in map(self.value, elements))
        return data + ints(0)

    def build(self, static_data=None):
        """`static_data` is an export, and the distance from its end at which the summary's offset points."""
        sizes = [len(self._body(entry, 0)) for entry in self.exports]  # this also enters their names
        imports = b"".join(
            self.name("Core") + self.name(kind) + ints(outer) + self.name(name) for kind, outer, name in self.imports
        )
        rows = [
            compact(entry.class_ref, entry.parent) + ints(entry.outer) + self.name(entry.name) + ints(entry.flags)
            for entry in self.exports
        ]
        names = b"".join(
            (string(name) if self.version >= 64 else name.encode() + b"\0") + ints(0x70010) for name in self.names
        )
        names_at = 44 if self.version < 68 else 64 + 8 * (self.licensee >= 22) + 4 * (self.licensee >= 44)
        offsets = [names_at + len(names)]
        for size in sizes:
            offsets.append(offsets[-1] + size)
        count, extra_at = len(rows), offsets[-1] + len(imports)
        extra = 32 * ints(count, *range(count)) if self.licensee >= 22 else b""
        summary = struct.pack("<IHHI", self.signature, self.version, self.licensee, 1)
        summary += ints(len(self.names), names_at, count, extra_at + len(extra), len(self.imports), offsets[-1])
        if self.licensee >= 44:
            summary += ints(offsets[static_data[0]] - static_data[1] if static_data else 0)
        summary += ints(0, 0) if self.version < 68 else bytes(range(16)) + ints(1, count, len(self.names))
        summary += ints(0, extra_at) if self.licensee >= 22 else b""
        bodies = b"".join(map(self._body, self.exports, offsets))
        table = b"".join(row + compact(size, at) for row, size, at in zip(rows, sizes, offsets, strict=False))
        return summary + names + bodies + imports + extra + table

    def _body(self, entry, offset):
        links = ints(len(entry.links)) + compact(*entry.links)
        if not entry.class_ref:
            return links + entry.class_head + self.tags(entry.properties) + self.blocks(entry.gamesys)
        if entry.name == "MyLevel":
            return b"".join(entry.native)
        if not self.has_gamesys:
            return super()._body(entry, offset)
        native = [self.blocks(entry.gamesys), links, *entry.native]
        return super()._body(Entry(entry.class_ref, entry.name, 0, entry.flags, entry.properties, native), offset)

    def _struct(self, value):
        return self.tags(value.members)

    def _tag(self, name, index, value):
        if isinstance(value, Enum | Bits):
            value = Raw(1 if isinstance(value, Enum) else 15, self.value(value))
        return super()._tag(name, index, value)


class ClassesBuilder(PackageBuilder):
    """A script package, or `T3Gamesys.t3u`. A parent is `Package.Class`, or a class of this package."""

    def script(self, text, /, *, parent=None, display_name="", code=b"", tags=None, **gamesys):
        """A class, named by its source text. `code` stands for byte code."""
        name, declared = re.search(r"class (\w+)(?: extends (\w+))?", text).groups()
        parent = parent or declared
        own = [number for number, entry in enumerate(self.exports, 1) if entry.name == parent and not entry.class_ref]
        above = own[0] if own else self.class_ref("Core.Object" if parent == "Object" else parent) if parent else 0
        number = len(self.exports) + 1
        head = compact(above, 0, number + 1, 0) + self.name(name) + ints(-1, -1, 3 * len(code)) + code
        head += bytes(8) + b"\xff" * 10 + ints(0, 0x32) + bytes(16)
        head += compact(1, number) + ints(1, 0x5EED) + compact(1) + self.name("Core")
        head += compact(self.class_ref("Core.Object")) + self.name("System") + string(display_name)
        self.exports.append(_Entry(0, name, 0, 0xF0004, tags or {}, [], gamesys, [], above, head))
        self.add("Core.TextBuffer", "ScriptText", outer=number, native=bytes(8) + string(text.replace("\n", "\r\n")))
        return ClassRef(number)

    def archetype(self, name, display_name, parent="Engine.Actor", /, *, tags=None, **gamesys):
        text = f"class {name} extends {parent.rpartition('.')[2]};\n"
        return self.script(text, parent=parent, display_name=display_name, tags=tags, **gamesys)


class MapBuilder(PackageBuilder):
    """A map that begins with its LevelInfo, which has the given tags, and the builder brush."""

    def __init__(self, *, licensee=133, **tags):
        super().__init__(licensee=licensee)
        self.listed = []
        self.level_info = self.actor("LevelInfo", tags=tags)
        self.actor("Brush", Brush=self.model())

    def actor(self, class_name, location=None, rotation=None, /, *, name=None, tags=None, listed=True, **gamesys):
        place = {"Location": location and vector(*location), "Rotation": rotation and rotator(*rotation)}
        tags = {key: value for key, value in place.items() if value} | (tags or {})
        actor = self.add(class_name, name, native=bytes(4), flags=ACTOR, gamesys=gamesys, **tags)
        self.listed += [actor] if listed else []
        return actor

    def build(self, bsp=b"", *, head=b"\1" + bytes(12)):
        """`bsp` is the render blocks, each after its word. The builder can be used again."""
        count = len(self.exports)
        front = head + ints(len(self.listed), len(self.listed)) + compact(*self.listed)
        front += b"".join(map(string, ("unreal", "", "Autoplay", ""))) + compact(0) + ints(7777, 1)
        front += compact(self.add("Model", "LevelModel", native=bytes(54))) + bytes(31)
        render = b"VBSP" + ints(3) + bytes(64) + bsp if bsp else b""
        static = ints(0, 0, 1, 0, 0, len(render)) + render + bytes(8)
        data = super().build((self.add("Level", "MyLevel", native=front + static), len(static)))
        del self.exports[count:]
        return data


def engine_builder():
    """`Engine.t3u`: `ACTOR_SCRIPT`, the usual classes, and the game's defaults for lights and zones."""
    engine = ClassesBuilder()
    engine.script(ACTOR_SCRIPT, code=b"\x05\x01\x00\x00\x00\x16" * 5)
    fog = Struct("Color", B=Byte(128), G=Byte(128), R=Byte(128))
    zone = {"AmbientSaturation": Byte(255), "DistanceFogColor": fog, "DistanceFogStart": 3e3, "DistanceFogEnd": 8e3}
    for name, parent in _PARENTS.items():
        engine.script(f"class {name} extends {parent};", tags=zone if name == "ZoneInfo" else None)
    lamp = {"LightColor": light_color(255), "LightShape": light_shape(64, 64, 32), "FleshLightType": Enum(1)}
    engine.script("class Light extends Actor;", **lamp)
    return engine


def system_files(gamesys=None, engine=None):
    """The files of the `System` folder by name, from builders."""
    core = ClassesBuilder()
    core.script(CORE_SCRIPT)
    files = {"Core.t3u": core.build(), "Engine.t3u": (engine or engine_builder()).build()}
    return files | ({"T3Gamesys.t3u": gamesys.build()} if gamesys else {})


def finder(files):
    """What `Gamesys` takes, over files by name."""
    return lambda name: (name, files[name]) if name in files else None


def string_table(texts, language="english"):
    """The text of a `.sch` file."""
    entries = (f'TextEntry\n{key}\nlang_{language} 2004-05-25 12:00:00 "{text}"\n' for key, text in texts.items())
    return "VERSION 2.0\n" + "".join(entries)

"""What is known of the game without its scripts: the properties and defaults that placing and lighting need."""

from levelport.formats.thief.package.declarations import BlockKind, Declaration, Declarations, EnumType, RecordType
from levelport.formats.unreal.values import Kind, Property, StructValue

_BYTE, _FLOAT, _STRUCT = BlockKind.BYTE, BlockKind.FLOAT, BlockKind.STRUCT
_LIGHT_TYPES = (
    "Unknown Omni OmniNoShadow Unsupported Ambient AmbientVertex Spot SpotNoShadow Directional DirectionalNoShadow "
    "Project"
)


def _property(number: int, name: str, kind: BlockKind, type_name: str = "", runtime: bool = False) -> Declaration:
    key = type_name if kind in (_STRUCT, BlockKind.ENUM) else ""
    return Declaration(name, kind, type_name or kind.value, number, type_key=key, runtime=runtime)


def _enum(prefix: str, words: str) -> EnumType:
    labels = tuple(prefix + word for word in words.split())
    return EnumType(labels, tuple(range(len(labels))))


def _members(kind: BlockKind, names: str) -> tuple[Declaration, ...]:
    return tuple(Declaration(name, kind, kind.value) for name in names.split())


def _bytes(struct: str, **members: int) -> StructValue:
    return StructValue(struct, tuple(Property(name, Kind.BYTE, value) for name, value in members.items()))


BUILT_IN = Declarations(
    properties=(
        _property(43, "StaticMesh", BlockKind.OBJECT, "StaticMesh", runtime=True),
        _property(45, "Brush", BlockKind.OBJECT, "Model"),
        _property(47, "PrePivot", _STRUCT, "Vector", runtime=True),
        _property(48, "DrawScale", _FLOAT, runtime=True),
        _property(56, "ObjectMesh", _STRUCT, "RenderObjectMeshStruct"),
        _property(79, "Tag", BlockKind.NAME),
        _property(82, "Group", BlockKind.STRING),
        _property(86, "bHidden", BlockKind.BOOL, runtime=True),
        Declaration("TriggerScripts", BlockKind.ARRAY, "array<name>", 92, element=BlockKind.NAME),
        _property(116, "LightColor", _STRUCT, "LightColorStruct"),
        _property(118, "LightShape", _STRUCT, "LightShapeStruct"),
        _property(176, "InvName", BlockKind.NAME),
        _property(455, "BookFileName", BlockKind.STRING),
        _property(737, "CastShadows", BlockKind.ENUM, "eShadowCastingType"),
        _property(881, "FleshLightType", BlockKind.ENUM, "EFleshLightType"),
        _property(1487, "bLightOn", BlockKind.BOOL),
        _property(1765, "TeleportDestName", BlockKind.STRING),
        _property(1807, "LightHardpointOffset", _STRUCT, "Vector"),
        _property(1883, "ShadowExtrusionDistance", _FLOAT),
        _property(1884, "ShadowExtrusionOffset", _FLOAT),
        _property(1980, "LightHardpointRotation", _STRUCT, "Rotator"),
    ),
    enums={"EFleshLightType": _enum("FL_", _LIGHT_TYPES), "eShadowCastingType": _enum("ShadowCasting_", "True False")},
    structs={
        "Vector": RecordType("", _members(_FLOAT, "X Y Z")),
        "Rotator": RecordType("", _members(BlockKind.INT, "Pitch Yaw Roll")),
        "Color": RecordType("", _members(_BYTE, "B G R A")),
        "RenderObjectMeshStruct": RecordType("", _members(BlockKind.STRING, "Name Skin")),
        "LightColorStruct": RecordType("", _members(_BYTE, "LightBrightness LightHue LightSaturation")),
        "LightShapeStruct": RecordType(
            "",
            _members(_BYTE, "LightRadius LightPeriod LightPhase LightCone LightInnerRadius")
            + _members(_FLOAT, "DotBias"),
        ),
    },
    classes={},
)

PARENTS = {"levelinfo": "ZoneInfo", "skyzoneinfo": "ZoneInfo"}
"""By class in lower case, as are the two tables below."""

GAMESYS_DEFAULTS = {
    "light": (
        Property("LightColor", Kind.STRUCT, _bytes("LightColorStruct", LightBrightness=255)),
        Property("LightShape", Kind.STRUCT, _bytes("LightShapeStruct", LightRadius=64, LightPeriod=32, LightCone=64)),
        Property("FleshLightType", Kind.BYTE, 1),
    )
}

TAG_DEFAULTS = {
    "zoneinfo": (
        Property("AmbientSaturation", Kind.BYTE, 255),
        Property("DistanceFogColor", Kind.STRUCT, _bytes("Color", B=128, G=128, R=128)),
        Property("DistanceFogStart", Kind.FLOAT, 3000.0),
        Property("DistanceFogEnd", Kind.FLOAT, 8000.0),
    )
}

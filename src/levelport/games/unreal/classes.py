"""What an object is, and its values with its class's defaults filled in."""

import math
import re
from functools import cached_property

from levelport.formats.unreal import Object, Package, Reference, StructValue, Value
from levelport.formats.unreal.schema import Schema
from levelport.level import Vector3

# A mod's class is not in the schema. The engine's own stored properties, and then the usual names, tell its kin.
_KIN_BY_PROPERTY = {
    "basepos": "Mover",
    "keypos": "Mover",
    "keyrot": "Mover",
    "terrainmap": "TerrainInfo",
    "emitters": "Emitter",
    "jumpvelocity": "JumpPad",
}
_KIN_BY_NAME = {
    r"playerstart": "PlayerStart",
    r"skyzoneinfo": "SkyZoneInfo",
    r"zoneinfo$": "ZoneInfo",
    r"blockingvolume$": "BlockingVolume",
    r"watervolume$": "WaterVolume",
    r"laddervolume$": "LadderVolume",
    r"physicsvolume$": "PhysicsVolume",
    r"mover$": "Mover",
    r"teleporter$": "Teleporter",
    r"jumppad$": "JumpPad",
    r"trigger$": "Trigger",
    r"sunlight$": "Sunlight",
    r"light$": "Light",
    r"pickup$": "Pickup",
}
_KIN_BY_WEAK_PROPERTY = {
    "brush": "Volume",
    "pathlist": "NavigationPoint",
    "nextnavigationpoint": "NavigationPoint",
    "staticmeshinstance": "StaticMeshActor",
    "staticmesh": "StaticMeshActor",
}
_DEEPEST_CLASS = 32
_LARGEST = 1e9
_NUMBERS = (int, float)


class Classes:
    def __init__(self, schema: Schema, package: Package | None) -> None:
        self.schema = schema
        self._package = package
        self._defaults: dict[str, dict[str, Value]] = {}
        self._ancestors: dict[str, frozenset[str]] = {}

    def settings(self, stored: Object) -> "Settings":
        own = {item.name.lower(): item.value for item in stored.properties if not item.index}
        kin = stored.class_name if self.schema.knows(stored.class_name) else self._kin(stored)
        if kin not in self._defaults:
            self._ancestors[kin] = frozenset(self.schema.ancestors(kin))
            defaults = self.schema.defaults(kin).properties
            self._defaults[kin] = {item.name.lower(): item.value for item in defaults if not item.index}
        return Settings(stored, kin, own, self._defaults[kin], self._ancestors[kin], self.schema)

    def _kin(self, stored: Object) -> str:
        name = stored.class_name.lower()
        for _ in range(_DEEPEST_CLASS):  # a class that the map itself defines names its super class
            name = self._own_supers.get(name, name)
        if self.schema.knows(name):
            return name
        names = {item.name.lower() for item in stored.properties}
        guesses = [kin for key, kin in _KIN_BY_PROPERTY.items() if key in names]
        guesses += [kin for pattern, kin in _KIN_BY_NAME.items() if re.search(pattern, name)]
        guesses += [kin for key, kin in _KIN_BY_WEAK_PROPERTY.items() if key in names]
        return next(filter(self.schema.knows, guesses), stored.class_name)

    @cached_property
    def _own_supers(self) -> dict[str, str]:
        package = self._package
        if package is None:
            return {}
        return {
            export.name.lower(): package.entry(export.super_number).name.lower()
            for export in package.exports
            if not export.class_number and export.super_number
            if -len(package.imports) <= export.super_number <= len(package.exports)
        }


class Settings:
    """Names are given in lower case. A map can store any type under any name, so each look-up checks the type."""

    __slots__ = ("_ancestors", "_defaults", "_own", "_schema", "kin", "stored")

    def __init__(
        self,
        stored: Object,
        kin: str,
        own: dict[str, Value],
        defaults: dict[str, Value],
        ancestors: frozenset[str],
        schema: Schema,
    ) -> None:
        self.stored = stored
        self.kin = kin
        """The object's class, or the known class that it is taken for."""
        self._own = own
        self._defaults = defaults
        self._schema = schema
        self._ancestors = ancestors

    def is_a(self, *bases: str) -> bool:
        return not self._ancestors.isdisjoint(bases)

    def stores(self, name: str) -> bool:
        return name in self._own

    def get(self, name: str) -> Value:
        return self._own[name] if name in self._own else self._defaults.get(name)

    def flag(self, name: str) -> bool:
        return self.get(name) is True

    def number(self, name: str, default: float = 0.0) -> float:
        """Always finite."""
        value = self.get(name)
        return float(value) if isinstance(value, int | float) and abs(value) < _LARGEST else default

    def text(self, name: str) -> str:
        """A string, or a name other than `None`."""
        value = self.get(name)
        return value if isinstance(value, str) and value.lower() != "none" else ""

    def label(self, name: str) -> str:
        """An enum's label in lower case and without its prefix: `staticmesh` for `DT_StaticMesh`."""
        value = self.get(name) or 0
        if isinstance(value, int):
            field = self._schema.field(self.kin, name)
            labels = self._schema.enum_labels(field.type_name) if field else ()
            value = labels[value] if 0 <= value < len(labels) else ""
        return value.lower().partition("_")[2] if isinstance(value, str) else ""

    def reference(self, name: str) -> Reference | None:
        value = self.get(name)
        return value if isinstance(value, Reference) else None

    def elements(self, name: str) -> dict[int, Value]:
        """Of an array. The map's elements lie over the class's."""
        if name not in self._own and name not in self._defaults and len(self._own) == len(self.stored.properties):
            return {}  # most actors store no element of any array
        if self._defaults.get(name) is None or (name in self._own and not self._is_fixed(name)):
            return self.stored.elements(name)
        return self._schema.defaults(self.kin).elements(name) | self.stored.elements(name)

    def member(self, name: str, *path: str) -> float:
        """A number within a struct, such as `member("lifetimerange", "min")`. Text leaves out default members."""
        for value in (self._own.get(name), self._defaults.get(name)):
            for step in path:
                value = value.get(step) if isinstance(value, StructValue) else None
            if isinstance(value, int | float) and math.isfinite(value):
                return max(-_LARGEST, min(float(value), _LARGEST))
        return 0.0

    def vector(self, name: str, *path: str) -> Vector3:
        return self._three(name, path, "x", "y", "z")

    def rotator(self, name: str) -> Vector3:
        return self._three(name, (), "pitch", "yaw", "roll")

    def colour(self, name: str) -> Vector3:
        """From 0 to 1, in sRGB."""
        red, green, blue = self._three(name, (), "r", "g", "b")
        return red / 255, green / 255, blue / 255

    def _three(self, name: str, path: tuple[str, ...], first: str, second: str, third: str) -> Vector3:
        if name not in self._own and name not in self._defaults:
            return 0.0, 0.0, 0.0
        value = self.get(name)
        if not path and type(value) is StructValue and len(value.properties) == 3:  # as packages store them
            a, b, c = value.properties
            x, y, z = a.value, b.value, c.value
            is_whole = (a.name.lower(), b.name.lower(), c.name.lower()) == (first, second, third)
            if is_whole and isinstance(x, _NUMBERS) and isinstance(y, _NUMBERS) and isinstance(z, _NUMBERS):
                return (float(x), float(y), float(z)) if abs(x) + abs(y) + abs(z) < _LARGEST else (0.0, 0.0, 0.0)
        return self.member(name, *path, first), self.member(name, *path, second), self.member(name, *path, third)

    def _is_fixed(self, name: str) -> bool:
        field = self._schema.field(self.kin, name)
        return field is not None and not field.is_dynamic_array

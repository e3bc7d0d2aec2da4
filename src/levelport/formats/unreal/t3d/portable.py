"""Actors that refer to nothing private in the package that they came from.

The editor binds a name such as `DM-Test.Mover0` to the original map, which is loaded for the sake of its meshes, and
then refuses to save a map that refers to another's private objects. So whatever is written along is renamed into
the new map, the source's public assets keep its name, and all other references are dropped.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from msgspec import structs

from levelport.formats.unreal.actors import Actor, model_of, references_in, with_references
from levelport.formats.unreal.polys import POLYGON, Polys
from levelport.formats.unreal.t3d.escaping import safe_path
from levelport.formats.unreal.t3d.omissions import Omission, Step
from levelport.formats.unreal.values import Array, Kind, Object, Property, Reference

_STEP_BY_CLASS: dict[str, Step | None] = {
    "convexvolume": None,  # an antiportal's shape is stored nowhere else
    "levelsummary": None,
    "model": "Build Geometry",
    "reachspec": "Build Paths",
    "staticmeshinstance": "Build Geometry",
    "terrainsector": "Build Geometry",
}
"""Never assets, whatever their flags say."""

_STEP_BY_PROPERTY: dict[str, Step | None] = {
    "region": "Build Geometry",
    "footregion": "Build Geometry",
    "headregion": "Build Geometry",
    "screenshot": None,
    "summary": None,
}
"""Dropped although what they name may be public, or written along."""

_LEVEL_LINKS: dict[str, Step | None] = {
    "level": "Import",
    "physicsvolume": "Build Geometry",
    "headvolume": "Build Geometry",
    "touching": "Build Geometry",
    "terrains": "Build Geometry",
    "navigationpointlist": "Build Paths",
    "nextnavigationpoint": "Build Paths",
    "visnoreachpaths": "Build Paths",
}
"""What ties an actor to its level, and the editor sets."""

_PATH_LINKS = frozenset({"base", "mymarker"})
"""Building paths sets these too, where they name the level, or a marker."""

_UE1_PATHS = frozenset({"paths", "upstreampaths", "prunedpaths"})
"""Numbers in a list of the level's, which text does not hold."""

_EDITOR_STATE = frozenset({"bselected", "blightchanged", "collocation", "oldlocation", "lastrendertime"})
_NO_POLYS = Polys(np.zeros(0, POLYGON), np.zeros((0, 3), np.float32), np.zeros(1, int), (), (), ())
_SCALARS = frozenset(Kind) - {Kind.OBJECT, Kind.STRUCT, Kind.ARRAY}

_Dropped = tuple[str, str, str, Step | None]
"""The property, the object's path and class, and what rebuilds it."""


class Detachment:
    """`is_asset` tells the source's public objects. With `clean`, the links to the level and the editor's state go."""

    def __init__(
        self, actors: Sequence[Actor], source: str, is_asset: Callable[[Reference], bool], *, clean: bool
    ) -> None:
        self._source = source
        self._is_asset = is_asset
        self._clean = clean
        self._by_number: dict[int, Reference] = {}
        self._by_path: dict[Reference, Reference] = {}
        self._properties: dict[int, tuple[Property | None, list[_Dropped]]] = {}
        self._objects: dict[int, Object] = {}
        self._borrowed: dict[Reference, Reference] = {}
        self.renamed: list[tuple[str, str]] = []
        """Namesakes: all that is imported lands directly in the new map's package."""
        self.omissions: list[Omission] = []
        self._name(_written_along(actors))
        self.actors = tuple(map(self._actor, actors))

    def borrowed(self) -> tuple[str, ...]:
        paths = {asset.full_path().lower(): asset.full_path() for asset in self._borrowed.values()}
        return tuple(paths[key] for key in sorted(paths))

    def _name(self, identities: Iterable[Reference]) -> None:
        distinct = {identity.number or identity: identity for identity in identities}.values()
        names = [safe_path(identity.name) for identity in distinct]
        taken, used = {name.lower() for name in names}, dict[str, int]()
        for identity, name in zip(distinct, names, strict=True):
            new, key = identity.name, name.lower()
            if key in used:
                while (new := f"{name}_{used[key]}").lower() in taken:
                    used[key] += 1
                taken.add(new.lower())
                self.renamed.append((identity.path, new))
            used.setdefault(key, 1)
            target = Reference(identity.class_name, "", new)
            self._by_number[identity.number] = target
            self._by_path.setdefault(identity, target)

    def _local(self, reference: Reference) -> Reference | None:
        """What an object that is written along is called in the new map."""
        return self._by_number.get(reference.number) if reference.number else self._by_path.get(reference)

    def _kept(self, reference: Reference) -> Reference | None:
        if reference.package:
            return reference
        if local := self._local(reference):
            return local
        if reference.class_name.lower() in _STEP_BY_CLASS or not self._is_asset(reference):
            return None
        if reference not in self._borrowed:
            # Text that calls its map MyLevel does not tell where its assets are; nor does a texture's bare name.
            package = "" if self._source.lower() == "mylevel" else self._source
            self._borrowed[reference] = Reference(reference.class_name, package, reference.path)
        return self._borrowed[reference]

    def _actor(self, actor: Actor) -> Actor:
        own = self._object(actor.object, None)
        polys = actor.polys if actor.polys is not None or model_of(actor.object) is None else _NO_POLYS
        if polys is not None and len(polys):
            polys = self._polys(polys, own.name)
        return Actor(own, polys, tuple(self._sub_object(item, own.name) for item in actor.sub_objects))

    def _sub_object(self, item: Object, actor: str) -> Object:
        if id(item) not in self._objects:
            self._objects[id(item)] = self._object(item, actor)
        return self._objects[id(item)]

    def _object(self, item: Object, actor: str | None) -> Object:
        identity = self._local(item.identity) or item.identity
        name = identity.name
        prefix = "" if actor is None else f"{name}."
        properties = []
        for old in item.properties:
            known = self._properties.get(id(old))  # equal properties of a map share one record
            if known is None:
                known = self._properties[id(old)] = self._property(old)
            new, dropped = known
            if new is not None:
                properties.append(new)
            for label, path, class_name, step in dropped:
                self._omit(actor or name, (prefix + label, path, class_name, step))
        return Object(identity, tuple(properties))

    def _omit(self, actor: str, dropped: _Dropped) -> None:
        label, path, class_name, step = dropped
        self.omissions.append(Omission(actor, label, path, class_name, "rebuilt" if step else "by-hand", step))

    def _property(self, item: Property) -> tuple[Property | None, list[_Dropped]]:
        name = item.name.lower()
        if self._clean and name in _EDITOR_STATE:
            return None, []
        if name in _UE1_PATHS and item.kind is Kind.INT:
            return None, [(f"{item.name}({item.index})", str(item.value), "ReachSpec", "Build Paths")]
        if item.kind in _SCALARS or not (targets := list(_targets(item))):
            return item, []
        lost = [(label, target) for label, target in targets if self._change(name, target) is None]
        dropped = [(label, target.path, target.class_name, _step(name, target)) for label, target in lost]
        if lost and (item.kind is Kind.OBJECT or name in _STEP_BY_PROPERTY):
            return None, dropped
        value = with_references(item.value, lambda target: self._change(name, target))
        return Property(item.name, item.kind, value, item.index), dropped

    def _change(self, name: str, target: Reference) -> Reference | None:
        if not target.package and (name in _STEP_BY_PROPERTY or (self._clean and _link_step(name, target))):
            return None
        return self._kept(target)

    def _polys(self, polys: Polys, actor: str) -> Polys:
        materials = tuple([material and self._kept(material) for material in polys.materials])
        for number, (old, new) in enumerate(zip(polys.materials, materials, strict=True)):
            if old is not None and new is None:
                self._omit(actor, (f"Polygon({number}).Texture", old.path, old.class_name, None))
        return structs.replace(polys, materials=materials)


def _written_along(actors: Sequence[Actor]) -> Iterator[Reference]:
    """Actors come first, so that they keep their names."""
    yield from (actor.object.identity for actor in actors)
    for actor in actors:
        if model := model_of(actor.object):
            yield model
        yield from (item.identity for item in actor.sub_objects)


def _targets(item: Property) -> Iterator[tuple[str, Reference]]:
    if isinstance(item.value, Array):
        for index, element in enumerate(item.value.items if item.value.kind not in _SCALARS else ()):
            yield from ((f"{item.name}({index})", target) for target in references_in(element))
    else:
        label = f"{item.name}({item.index})" if item.index else item.name
        yield from ((label, target) for target in references_in(item.value))


def _link_step(name: str, target: Reference) -> Step | None:
    if name in _PATH_LINKS and (name != "base" or target.class_name.lower() == "levelinfo"):
        return "Build Paths"
    return _LEVEL_LINKS.get(name)


def _step(name: str, target: Reference) -> Step | None:
    if name in _STEP_BY_PROPERTY:
        return _STEP_BY_PROPERTY[name]
    return _link_step(name, target) or _STEP_BY_CLASS.get(target.class_name.lower())

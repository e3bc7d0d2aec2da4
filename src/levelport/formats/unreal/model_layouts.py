"""The records of a `Model` in each engine. A field that names an object holds its number, for `Package.reference`."""

from typing import Any

from msgspec import Struct

from levelport.formats.unreal.compact import INDEX, RecordLayout
from levelport.formats.unreal.package import Package

_Field = tuple[Any, ...]

_MASK_64: _Field = ("<u8",)  # one bit for each zone
_MASK_256: _Field = ([("size", "<i4"), ("bits", "u1", 32)],)  # Postal 2's nodes and zones, but not its leaves

_SPHERE: _Field = ("sphere", "<f4", 4)  # centre and radius
_SECOND_SPHERE: _Field = ("second_sphere", "<f4", 4)
_RENDERING: tuple[_Field, ...] = (
    ("section", "<i4"),  # -1 for none
    ("first_section_vertex", "<i4"),
    ("light_map", "<i4"),
)


def _node(mask: _Field, spheres: tuple[_Field, ...], rendering: tuple[_Field, ...]) -> RecordLayout:
    return RecordLayout(
        ("plane", "<f4", 4),  # dot(plane[:3], point) = plane[3]
        ("zone_mask", *mask),
        ("flags", "u1"),
        ("first_vert", INDEX),
        ("surf", INDEX),
        ("back", INDEX),  # nodes; -1 for none
        ("front", INDEX),
        ("coplanar", INDEX),
        ("collision_bound", INDEX),
        ("render_bound", INDEX),
        *spheres,
        ("zones", "u1", 2),  # behind, in front
        ("vertex_count", "u1"),
        ("leaves", "<i4", 2),  # behind, in front
        *rendering,
    )


def _zone(mask: _Field, *rest: _Field) -> RecordLayout:
    return RecordLayout(
        ("actor", INDEX),  # 0: the LevelInfo applies
        ("connectivity", *mask),
        ("visibility", *mask),
        *rest,
    )


LEAF = RecordLayout(("zone", INDEX), ("permeating", INDEX), ("volumetric", INDEX), ("visible_zones", "<u8"))

_SURF_HEAD: tuple[_Field, ...] = (
    ("material", INDEX),
    ("flags", "<u4"),  # `PolyFlag`
    ("base", INDEX),  # in the points: the texture's origin, which need not lie on the surface
    ("normal", INDEX),  # these three are in the vectors
    ("texture_u", INDEX),
    ("texture_v", INDEX),
)
_UE1_SURF = RecordLayout(*_SURF_HEAD, ("light_map", INDEX), ("brush_poly", INDEX), ("pan", "<i2", 2), ("actor", INDEX))
_UE2_SURF = RecordLayout(
    *_SURF_HEAD, ("brush_poly", INDEX), ("actor", INDEX), ("plane", "<f4", 4), ("light_map_scale", "<f4")
)
_RENDER_TIME: _Field = ("last_render_time", "<f4")


class ModelLayout(Struct, frozen=True, eq=False):
    node: RecordLayout
    surf: RecordLayout
    zone: RecordLayout


_UE1 = ModelLayout(_node(_MASK_64, (), ()), _UE1_SURF, _zone(_MASK_64))
_UE2_ZONE = _zone(_MASK_64, _RENDER_TIME)
_TWO_SPHERES = ModelLayout(_node(_MASK_64, (_SPHERE, _SECOND_SPHERE), _RENDERING), _UE2_SURF, _UE2_ZONE)
_ONE_SPHERE = ModelLayout(_node(_MASK_64, (_SPHERE,), _RENDERING), _UE2_SURF, _UE2_ZONE)
_POSTAL_2 = ModelLayout(
    _node(_MASK_256, (_SPHERE, _SECOND_SPHERE), _RENDERING), _UE2_SURF, _zone(_MASK_256, _RENDER_TIME)
)


def layouts_for(package: Package) -> tuple[ModelLayout, ...]:
    """The layouts that a package's models can have, the likeliest first."""
    if package.dialect.engine == 1:
        return (_UE1,)
    if (package.version, package.licensee) == (118, 2):
        return _POSTAL_2, _TWO_SPHERES, _ONE_SPHERE
    if package.version >= 126 and package.licensee >= 29:
        return _ONE_SPHERE, _TWO_SPHERES, _POSTAL_2
    return _TWO_SPHERES, _ONE_SPHERE, _POSTAL_2

"""The level's space and player, its air, and its sky."""

from typing import Annotated

from msgspec import Meta, Struct

from levelport.export.json_level.geometry import BoundsRecord, bounds_record
from levelport.export.json_level.values import Number, Rows, TransformRecord, Triple, record_of, transform_record
from levelport.export.report import Count
from levelport.level import AmbientField, Environment, Fog, Sky, Zones


class SpaceRecord(Struct):
    """A point of the level is axes * (the point in the source) * metres_per_unit."""

    axes: Rows
    metres_per_unit: Number


class PlayerRecord(Struct):
    """The body that the level was built for, in metres and seconds."""

    height: Number
    radius: Number
    eye_height: Number
    step_height: Number
    jump_height: Number
    speed: Number
    gravity: Number


class FogRecord(Struct):
    """Grows evenly from `start` metres before the camera, and hides the share `density` at `end`."""

    colour: Triple
    start: Number
    end: Number
    density: Number


class SkyGradientRecord(Struct):
    """A sky without pictures. The level's suns show in it."""

    zenith: Triple
    horizon: Triple
    ground: Triple


class EnvironmentRecord(Struct):
    """The colour behind everything, and the light on whatever has no lightmap."""

    background: Triple
    ambient: Triple
    sky_name: str
    fog: FogRecord | None
    sky_box: Annotated[
        tuple[int, ...],
        Meta(
            description="Six textures or none: towards +X, -X, +Y, -Y, +Z and -Z, seen from inside. The sides are "
            "upright. The top has +Z, and the bottom -Z, at its upper edge; +X is to the right on both."
        ),
    ]
    sky_gradient: SkyGradientRecord | None
    is_open: Annotated[bool, Meta(description="The sky can be seen from somewhere in the level.")]
    exposure: Annotated[Number, Meta(description="Multiplies all light before it is displayed.")]
    tone_mapped: Annotated[bool, Meta(description="Light above 1 is meant to be rolled off, and not cut.")]
    wind: Annotated[Triple, Meta(description="Metres per second.")]


class ProbeRecord(Struct):
    """A place from which shiny things within its range take their reflections."""

    position: Triple
    range: Number


class AmbientFieldRecord(Struct):
    """The points at which the baked light in the air is known."""

    point_count: Count
    bounds: BoundsRecord | None


class SkyRecord(Struct):
    """How the instances that are in_sky are seen as the background."""

    viewpoint: Annotated[TransformRecord, Meta(description="Where a camera at the level's origin sees them from.")]
    parallax: Annotated[Number, Meta(description="How far the viewpoint moves when the camera moves one metre.")]
    fog: FogRecord | None


class ZoneRecord(Struct):
    """A part of the level with air of its own."""

    entity: str | None
    ambient: Triple
    fog: FogRecord | None


class ZonesRecord(Struct):
    """The zones, and the size of the tree of planes that divides them."""

    zones: list[ZoneRecord]
    plane_count: Count


def environment_record(environment: Environment) -> EnvironmentRecord:
    gradient = environment.sky_gradient and record_of(SkyGradientRecord, environment.sky_gradient)
    return record_of(EnvironmentRecord, environment, fog=_fog(environment.fog), sky_gradient=gradient)


def ambient_field_record(field: AmbientField) -> AmbientFieldRecord:
    return AmbientFieldRecord(len(field.positions), bounds_record(field.positions))


def sky_record(sky: Sky) -> SkyRecord:
    return SkyRecord(transform_record(sky.viewpoint), sky.parallax, _fog(sky.fog))


def zones_record(zones: Zones) -> ZonesRecord:
    return ZonesRecord([record_of(ZoneRecord, zone, fog=_fog(zone.fog)) for zone in zones.zones], len(zones.planes))


def _fog(fog: Fog | None) -> FogRecord | None:
    return None if fog is None else record_of(FogRecord, fog)

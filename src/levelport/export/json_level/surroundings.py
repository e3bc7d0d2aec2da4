"""The level's space and player, its air, and its sky."""

from typing import Annotated

from msgspec import Meta, Struct

from levelport.export.json_level.values import Number, Rows, TransformRecord, Triple, record_of, transform_record
from levelport.export.report import Count
from levelport.level import Environment, Fog, Sky, Zones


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
    """Grows evenly from `start` metres before the camera, and hides everything at `end`."""

    colour: Triple
    start: Number
    end: Number


class EnvironmentRecord(Struct):
    """The colour behind everything, and the light on whatever has no lightmap."""

    background: Triple
    ambient: Triple
    sky_name: str
    fog: FogRecord | None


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
    return record_of(EnvironmentRecord, environment, fog=_fog(environment.fog))


def sky_record(sky: Sky) -> SkyRecord:
    return SkyRecord(transform_record(sky.viewpoint), sky.parallax, _fog(sky.fog))


def zones_record(zones: Zones) -> ZonesRecord:
    return ZonesRecord([record_of(ZoneRecord, zone, fog=_fog(zone.fog)) for zone in zones.zones], len(zones.planes))


def _fog(fog: Fog | None) -> FogRecord | None:
    return None if fog is None else record_of(FogRecord, fog)

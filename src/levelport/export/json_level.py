"""The `levelport-level` document: a whole level but its bulk arrays, which appear as counts and bounds.

The records are a published format. They repeat the model's fields on purpose: the model is free to change.
"""

import base64
import math
from enum import Enum
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from msgspec import Meta, Struct, structs

from levelport.core.arrays import Floats
from levelport.core.documents import DocumentFormat
from levelport.core.images import Image
from levelport.export.report import (
    Count,
    NoteRecord,
    ProvenanceRecord,
    TallyRecord,
    note_records,
    provenance_record,
    tally_records,
)
from levelport.level import Brushes, Collider, Entity, Level, Mesh, Transform

Record = TypeVar("Record", bound=Struct)

Number = float | None  # null stands for a number that is not finite
Triple = tuple[Number, Number, Number]
Rows = tuple[Triple, Triple, Triple]


class TransformRecord(Struct):
    """Takes a point p to basis * p + origin. The basis is three rows."""

    basis: Rows
    origin: Triple


class BoundsRecord(Struct):
    """A box along the axes."""

    low: Triple
    high: Triple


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


class EnvironmentRecord(Struct):
    """The colour behind everything, and the light on whatever has no lightmap."""

    background: Triple
    ambient: Triple
    sky_name: str


class PlacementRecord(Struct):
    """Where the source file puts an entity, in the engine's own axes, units and order of angles."""

    position: Triple
    rotation: Triple
    scale: Triple


class PropertyRecord(Struct):
    """A value. Bytes are {"$bytes": base64}; numbers that JSON lacks are {"$float": "nan", "inf" or "-inf"}."""

    name: str
    value: Any


class EntityRecord(Struct):
    """An entity with all of its properties, in file order and with repeats. Ids are unique; names are not."""

    id: str
    class_name: str
    name: str
    transform: TransformRecord
    placement: PlacementRecord
    properties: list[PropertyRecord]
    is_spawn: bool


class LinkRecord(Struct):
    """When `output` fires on the entity with the id `source`, the entities named `target` get `input`."""

    source: str
    output: str
    target: str
    input: str
    parameter: str
    delay: Annotated[Number, Meta(description="Seconds.")]
    times: Annotated[int, Meta(description="How often it can fire; -1 is without end.")]


class LightRecord(Struct):
    """A white surface that faces it at d metres shows colour * energy / d ^ falloff. It shines along -Z."""

    kind: Literal["point", "spot", "sun"]
    colour: Triple
    energy: Number
    entity: str | None
    transform: Annotated[TransformRecord, Meta(description="Relative to the entity.")]
    falloff: Number
    range: Number
    inner_angle: Annotated[Number, Meta(description="Degrees from a spot's axis to where it starts to fade.")]
    outer_angle: Annotated[Number, Meta(description="Degrees from a spot's axis to its edge.")]
    baked: Annotated[bool, Meta(description="Its light is in the lightmaps already.")]
    enabled: bool


class InstanceRecord(Struct):
    """A mesh and colliders, by index, put in place relative to an entity or to the fixed world."""

    name: str
    mesh: int | None
    colliders: tuple[int, ...]
    entity: str | None
    transform: TransformRecord
    visible: bool
    collides: bool


class SurfaceRecord(Struct):
    """The part of a mesh that one material and one lightmap page cover, both by index."""

    material: int
    lightmap: int | None
    vertex_count: Count
    triangle_count: Count


class MeshRecord(Struct):
    """Drawn triangles, in the space of the instances that use them."""

    name: str
    vertex_count: Count
    triangle_count: Count
    bounds: BoundsRecord | None
    surfaces: list[SurfaceRecord]
    has_lightmap_uvs: bool
    has_colours: bool


class ColliderRecord(Struct):
    """Convex hulls and loose triangles of one kind. One that does not block only notices a player."""

    kind: Literal["solid", "clip", "glass", "sky", "fence", "water", "ladder", "trigger"]
    blocks: bool
    hull_count: Count
    triangle_count: Count
    bounds: BoundsRecord | None


class BrushesRecord(Struct):
    """The convex brushes that the level was built from."""

    count: Count
    subtracting_count: Count
    entity_brush_count: Count
    side_count: Count
    material_names: tuple[str, ...]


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


class LevelDocument(Struct):
    """One level in metres, right-handed, with +Y up. Colours are linear. A number that is not finite is null."""

    name: str
    provenance: ProvenanceRecord
    space: SpaceRecord
    player: PlayerRecord
    environment: EnvironmentRecord
    entities: list[EntityRecord]
    links: list[LinkRecord]
    lights: list[LightRecord]
    instances: list[InstanceRecord]
    meshes: list[MeshRecord]
    colliders: list[ColliderRecord]
    brushes: BrushesRecord | None
    materials: list[MaterialRecord]
    textures: list[TextureRecord]
    lightmaps: list[ImageRecord]
    ledger: dict[str, TallyRecord]
    notes: list[NoteRecord]


LEVEL = DocumentFormat("levelport-level", 1, LevelDocument)


def encode_level(level: Level) -> bytes:
    """A level as JSON."""
    document = LevelDocument(
        name=level.name,
        provenance=provenance_record(level.provenance),
        space=record_of(SpaceRecord, level.space),
        player=record_of(PlayerRecord, level.player),
        environment=record_of(EnvironmentRecord, level.environment),
        entities=[entity_record(entity) for entity in level.entities],
        links=[record_of(LinkRecord, link) for link in level.links],
        lights=[record_of(LightRecord, light, transform=_transform(light.transform)) for light in level.lights],
        instances=[record_of(InstanceRecord, item, transform=_transform(item.transform)) for item in level.instances],
        meshes=[_mesh(mesh) for mesh in level.meshes],
        colliders=[_collider(collider) for collider in level.colliders],
        brushes=None if level.brushes is None else _brushes(level.brushes),
        materials=[record_of(MaterialRecord, material) for material in level.materials],
        textures=[record_of(TextureRecord, texture, image=_image(texture.image)) for texture in level.textures],
        lightmaps=[_image(page) for page in level.lightmaps],
        ledger=tally_records(level.ledger),
        notes=note_records(level.ledger),
    )
    return LEVEL.encode(document)


def record_of(record: type[Record], source: object, /, **given: Any) -> Record:
    """A record whose fields, but for those given, are the attributes of the same name in `source`."""
    return record(*[given[name] if name in given else getattr(source, name) for name in record.__struct_fields__])


def entity_record(entity: Entity) -> EntityRecord:
    return record_of(
        EntityRecord,
        entity,
        transform=_transform(entity.transform),
        placement=record_of(PlacementRecord, entity.placement),
        properties=[PropertyRecord(item.name, _plain(item.value)) for item in entity.properties],
    )


def _plain(value: Any) -> Any:
    """A property's value in the types of JSON."""
    match value:
        case np.generic() | np.ndarray():
            return _plain(value.tolist())
        case Enum():
            return _plain(value.value)
        case float() if not math.isfinite(value):
            return {"$float": str(value)}
        case bytes() | bytearray() | memoryview():
            return {"$bytes": base64.b64encode(value).decode()}
        case Struct():
            return _plain(structs.asdict(value))
        case dict():
            return {_key(str(key)): _plain(item) for key, item in value.items()}
        case tuple() | list():
            return [_plain(item) for item in value]
    return value


def _key(key: str) -> str:
    """A map's own `$bytes` must not be taken for ours."""
    return f"${key}" if key.startswith("$") else key


def _transform(transform: Transform) -> TransformRecord:
    return TransformRecord(transform.basis, transform.origin)


def _image(image: Image) -> ImageRecord:
    return record_of(ImageRecord, image, mip_count=len(image.mips))


def _bounds(*arrays: Floats) -> BoundsRecord | None:
    points = np.concatenate([np.zeros((0, 3)), *(array.reshape(-1, 3) for array in arrays)])
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return None
    low, high = np.round([points.min(axis=0), points.max(axis=0)], 5).tolist()  # float32 holds no more
    return BoundsRecord(tuple(low), tuple(high))


def _mesh(mesh: Mesh) -> MeshRecord:
    return MeshRecord(
        name=mesh.name,
        vertex_count=len(mesh.positions),
        triangle_count=len(mesh.triangles),
        bounds=_bounds(mesh.positions),
        surfaces=[record_of(SurfaceRecord, surface) for surface in mesh.surfaces],
        has_lightmap_uvs=mesh.lightmap_uvs is not None,
        has_colours=mesh.colours is not None,
    )


def _collider(collider: Collider) -> ColliderRecord:
    hulls, triangles = collider.hulls, collider.triangles
    arrays = [array for array in (hulls.points if hulls else None, triangles) if array is not None]
    return record_of(
        ColliderRecord,
        collider,
        hull_count=len(hulls) if hulls else 0,
        triangle_count=0 if triangles is None else len(triangles),
        bounds=_bounds(*arrays),
    )


def _brushes(brushes: Brushes) -> BrushesRecord:
    return BrushesRecord(
        count=len(brushes.hulls),
        subtracting_count=int(np.count_nonzero(brushes.subtracts)),
        entity_brush_count=int(np.count_nonzero(brushes.entities >= 0)),
        side_count=len(brushes.side_planes),
        material_names=brushes.material_names,
    )

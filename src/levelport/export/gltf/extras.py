"""What glTF cannot draw, as `extras` in the forms of the level document."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct, structs

from levelport.export.gltf.container import Json
from levelport.export.gltf.materials import Materials
from levelport.export.gltf.meshes import Meshes
from levelport.export.json_level.effects import SoundscapeRecord, SpeakerRecord, emitter_record, sound_record
from levelport.export.json_level.entities import LinkRecord, entity_record
from levelport.export.json_level.gameplay import PickupRecord, VolumeRecord, mover_record, navigation_record
from levelport.export.json_level.geometry import missing_model_record
from levelport.export.json_level.surroundings import (
    PlayerRecord,
    ProbeRecord,
    SpaceRecord,
    ambient_field_record,
    environment_record,
    sky_record,
    zones_record,
)
from levelport.export.json_level.values import record_of
from levelport.export.report import provenance_record
from levelport.level import Entity, Level


def level_extras(level: Level, materials: Materials) -> Json:
    faces = tuple(map(materials.image, level.environment.sky_box))  # the file numbers its images in its own way
    extras = {
        "name": level.name,
        "provenance": provenance_record(level.provenance),
        "space": record_of(SpaceRecord, level.space),
        "player": record_of(PlayerRecord, level.player),
        "environment": structs.replace(environment_record(level.environment), sky_box=faces),
        "sky": level.sky and sky_record(level.sky),
        "zones": level.zones and zones_record(level.zones),
        "sounds": [sound_record(sound) for sound in level.sounds] or None,
        "navigation": level.navigation and navigation_record(level.navigation),
        "probes": [record_of(ProbeRecord, probe) for probe in level.probes] or None,
        "ambient_field": level.ambient_field and ambient_field_record(level.ambient_field),
        "missing_models": [missing_model_record(model) for model in level.missing_models] or None,
    }
    return {key: value for key, value in extras.items() if value is not None}


def entity_extras(level: Level, materials: Materials, meshes: Meshes) -> dict[str, Json]:
    """For each entity that gets a node, by its id."""
    roles: dict[str, dict[str, list[Struct]]] = defaultdict(lambda: defaultdict(list))
    for entity, key, record in _roles(level, materials, meshes):
        roles[entity][key].append(record)
    return {entity.id: _own(entity) | roles[entity.id] for entity in level.entities if not entity.editor_only}


def _own(entity: Entity) -> Json:
    record = entity_record(entity)
    own = {
        "levelport_id": record.id,
        "class_name": record.class_name,
        "name": record.name,
        "is_spawn": record.is_spawn,
        "placement": record.placement,
        "properties": record.properties,
        "links": [],
    }
    return own | {key: value for key, value in (("label", record.label), ("folder", record.folder)) if value}


def _roles(level: Level, materials: Materials, meshes: Meshes) -> Iterator[tuple[str, str, Struct]]:
    yield from ((link.source, "links", record_of(LinkRecord, link)) for link in level.links)
    yield from ((speaker.entity, "speakers", record_of(SpeakerRecord, speaker)) for speaker in level.speakers)
    yield from ((one.entity, "soundscapes", record_of(SoundscapeRecord, one)) for one in level.soundscapes)
    yield from ((mover.entity, "movers", mover_record(mover)) for mover in level.movers)
    yield from ((volume.entity, "volumes", record_of(VolumeRecord, volume)) for volume in level.volumes)
    yield from ((pickup.entity, "pickups", record_of(PickupRecord, pickup)) for pickup in level.pickups)
    for emitter in level.emitters:  # the file numbers its materials and meshes in its own way
        mesh = None if emitter.mesh is None else meshes.index(emitter.mesh)
        record = structs.replace(emitter_record(emitter), material=materials.index(emitter.material), mesh=mesh)
        yield emitter.entity, "emitters", record

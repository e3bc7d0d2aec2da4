"""The scene: one root, with the fixed world and the entities under it."""

from collections import defaultdict

from levelport.core.text import safe_name
from levelport.export.gltf.container import Container, Json
from levelport.export.gltf.lights import add_light
from levelport.export.gltf.meshes import Meshes
from levelport.export.gltf.nodes import add_node, hide
from levelport.export.gltf.physics import Bodies
from levelport.export.json_level import (
    EnvironmentRecord,
    LinkRecord,
    PlayerRecord,
    SpaceRecord,
    entity_record,
    record_of,
)
from levelport.export.report import provenance_record
from levelport.level import Level


def encode_glb(level: Level) -> bytes:
    """A level as one `.glb` file with its textures, lightmaps, lights, collision and entities."""
    file = Container(level.provenance.file)
    root: Json = {"extras": _level_extras(level)}
    file.add("scenes", {"name": safe_name(level.name), "nodes": [file.add_named("nodes", level.name, root)]})
    world: Json = {}
    add_node(file, root, "world", world)
    parents = {None: world, **_add_entities(file, root, level)}
    _add_instances(file, parents, level)
    for light in level.lights:
        add_light(file, parents[light.entity], light)
    return file.encode()


def _level_extras(level: Level) -> Json:
    return {
        "name": level.name,
        "provenance": provenance_record(level.provenance),
        "space": record_of(SpaceRecord, level.space),
        "player": record_of(PlayerRecord, level.player),
        "environment": record_of(EnvironmentRecord, level.environment),
    }


def _add_entities(file: Container, root: Json, level: Level) -> dict[str | None, Json]:
    """Each entity's node, by its id."""
    links = defaultdict(list)
    for link in level.links:
        links[link.source].append(record_of(LinkRecord, link))
    group: Json = {}
    add_node(file, root, "entities", group)
    nodes: dict[str | None, Json] = {}
    for entity in level.entities:
        record = entity_record(entity)
        extras = {
            "levelport_id": record.id,
            "class_name": record.class_name,
            "name": record.name,
            "is_spawn": record.is_spawn,
            "placement": record.placement,
            "properties": record.properties,
            "links": links[entity.id],
        }
        nodes[entity.id] = {"extras": extras}
        add_node(file, group, entity.name or entity.class_name, nodes[entity.id], entity.transform)
    return nodes


def _add_instances(file: Container, parents: dict[str | None, Json], level: Level) -> None:
    meshes, bodies = Meshes(file, level), Bodies(file, level.colliders)
    for instance in level.instances:
        node: Json = {}
        if instance.mesh is not None and (mesh := meshes.index(instance.mesh)) is not None:
            node["mesh"] = mesh
        if not instance.visible:
            hide(file, node)
            node["extras"] = {"visible": False}
        add_node(file, parents[instance.entity], instance.name, node, instance.transform)
        for collider in instance.colliders:
            bodies.add(node, collider, collides=instance.collides)

"""A level's `.tscn`: the tree of nodes that people open, search and edit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from levelport.core.text import safe_name
from levelport.export.godot import text
from levelport.export.godot.lights import BAKED_LAYER, environment_properties, light_node
from levelport.export.godot.options import BLOCKING, GodotOptions
from levelport.level import IDENTITY, Entity, Instance, Level, Link, Transform

SCENE_FORMAT, SCENE_VERSION = "levelport-scene", 1
SPAWN_GROUP = "levelport_spawn"

_PROCESS_DISABLED = 4  # which also takes a body out of the physics world


class _Tree:
    """Adds nodes under names that are valid and unique among their siblings."""

    def __init__(self) -> None:
        self.resource = text.TextResource("gd_scene")
        self._taken: dict[str, int] = {}

    def add(self, parent: str, name: str, what: str, properties: Mapping[str, Any], at: Transform = IDENTITY) -> str:
        """`what` is the rest of the node's heading. Returns the node's path."""
        prefix, stem = "" if parent == "." else f"{parent}/", name
        while prefix + name in self._taken:
            self._taken[prefix + stem] += 1
            name = f"{stem}_{self._taken[prefix + stem]}"
        self._taken[prefix + name] = 1
        if at != IDENTITY:
            properties = {"transform": text.transform(at), **properties}
        self.resource.section(f'node name="{name}" parent="{parent}" {what}', properties)
        return prefix + name


def encode_scene(
    level: Level,
    mesh_paths: Sequence[Sequence[str]],
    collision_paths: Mapping[tuple[int, ...], str],
    options: GodotOptions,
) -> bytes:
    tree = _Tree()
    root = f'node name="{safe_name(level.name)}" type="Node3D"'
    tree.resource.section(root, {"metadata/levelport": _description(level, options)})
    environment = tree.resource.internal("Environment", environment_properties(level.environment))
    tree.add(".", "Environment", 'type="WorldEnvironment"', {"environment": environment})

    parents: dict[str | None, str] = {None: tree.add(".", "World", 'type="Node3D"', {})}
    entities = tree.add(".", "Entities", 'type="Node3D"', {})
    links = defaultdict(list)
    for link in level.links:
        links[link.source].append(link)
    for entity in level.entities:
        name = f"{safe_name(entity.name or entity.class_name, 'entity')}_{safe_name(entity.id)}"
        what = f'type="Marker3D" groups=["{SPAWN_GROUP}"]' if entity.is_spawn else 'type="Node3D"'
        parents[entity.id] = tree.add(entities, name, what, _metadata(entity, links[entity.id]), entity.transform)

    for instance in level.instances:
        if instance.mesh is not None:
            _add_meshes(tree, parents[instance.entity], level, instance, mesh_paths[instance.mesh])
        if instance.colliders:
            what = f"instance={tree.resource.external('PackedScene', collision_paths[instance.colliders])}"
            properties = {} if instance.collides else {"process_mode": _PROCESS_DISABLED}
            tree.add(parents[instance.entity], "Collision", what, properties, instance.transform)
    for light in level.lights:
        kind, settings = light_node(light)
        tree.add(parents[light.entity], "Light", f'type="{kind}"', settings, light.transform)
    return tree.resource.encode()


def _add_meshes(tree: _Tree, parent: str, level: Level, instance: Instance, paths: Sequence[str]) -> None:
    properties: dict[str, Any] = {} if instance.visible else {"visible": False}
    if instance.mesh is not None and level.meshes[instance.mesh].lightmap_uvs is not None:
        properties["layers"] = BAKED_LAYER
    name = "Mesh" if instance.entity is not None else safe_name(instance.name)
    for path in paths:
        mesh = tree.resource.external("ArrayMesh", path)
        tree.add(parent, name, 'type="MeshInstance3D"', {**properties, "mesh": mesh}, instance.transform)


def _description(level: Level, options: GodotOptions) -> dict[str, Any]:
    return {
        "format": SCENE_FORMAT,
        "version": SCENE_VERSION,
        "name": level.name,
        "engine": level.provenance.engine,
        "file": level.provenance.file,
        "sha256": level.provenance.sha256,
        "axes": level.space.axes,
        "metres_per_unit": level.space.metres_per_unit,
        "player": structs.asdict(level.player),
        "layers": options.all_layers,
        "blocking_mask": options.mask(BLOCKING),
    }


def _metadata(entity: Entity, links: list[Link]) -> dict[str, Any]:
    """A map's keys are no valid metadata names, and can repeat, so they are pairs within one value."""
    metadata: dict[str, Any] = {"metadata/levelport_id": entity.id, "metadata/levelport_class": entity.class_name}
    if entity.name:
        metadata["metadata/levelport_name"] = entity.name
    metadata["metadata/levelport_properties"] = text.pairs(entity.properties)
    if links:
        fields = [name for name in Link.__struct_fields__ if name != "source"]
        metadata["metadata/levelport_links"] = [{name: getattr(link, name) for name in fields} for link in links]
    return metadata

"""Levels against what others have read in the same files."""

import hashlib
import json

import numpy as np
import pytest

import levelport
from levelport.core.colour import srgb_to_linear
from levelport.games.unreal.colours import from_hue, light_to_linear
from support.gltf import validator_complaints


def gamesys_values(entity):
    values = {}
    for item in entity.properties:
        values.setdefault(item.name, []).append(item.value)
    return {name: items[0] if len(items) == 1 else items for name, items in values.items()}


def check_actor(entity, facts):
    assert (entity.class_name, entity.get("$base")) == (facts["class"], facts["base"])
    assert entity.placement.position == pytest.approx(facts["location"])
    assert list(entity.placement.rotation) == facts["rotation"]
    assert entity.placement.scale == pytest.approx([facts["draw_scale"]] * 3)
    assert entity.get("$family", [])[::-1] == facts["family"]
    for key in ("archetype", "mesh", "skin", "display_name", "attached_to", "attached_bone"):
        assert entity.get(f"${key}") == facts[key]
    values = gamesys_values(entity)
    for name, value in facts["effective_gamesys"].items():  # a struct does not store its empty members
        assert values[name] == ({k: v for k, v in value.items() if v} if isinstance(value, dict) else value)
    assert set(entity.get("$inherited", ())) == facts["effective_gamesys"].keys() - facts["gamesys"].keys()


def check_light(light, facts):
    kind = facts["type"].removeprefix("FL_").removesuffix("NoShadow")
    assert light.kind == {"Spot": "spot", "Project": "spot", "Directional": "sun"}.get(kind, "point")
    assert light.casts_shadows == (facts["type"] in ("FL_Omni", "FL_Spot", "FL_Directional"))
    assert light.enabled == (facts["on"] is not False)
    shown = from_hue(facts["hue"], 255 - facts["saturation"], 255)
    assert light.colour == pytest.approx(srgb_to_linear(shown / shown.max()), abs=1e-5)
    level = 1.4 * facts["brightness"] / 255
    assert light.energy == pytest.approx(level * 0.7 / (0.01 + level**0.5))
    if facts["radius"] and light.kind != "sun":
        assert light.range == pytest.approx(facts["radius"] * 0.3048)


def check_mesh(level, instance, facts, skin):
    skin = next((name for name in facts["skins"] if name.lower() == skin.lower()), next(iter(facts["skins"])))
    mesh = level.meshes[instance.mesh]
    assert len(mesh.triangles) == facts["drawn_triangles"][skin]
    drawn = [name.lower() for name in facts["skins"][skin] if name != "BF"]
    assert [level.materials[surface.material].name.lower() for surface in mesh.surfaces] == drawn
    for collider in instance.colliders:
        corners = level.space.source_points(level.colliders[collider].triangles).reshape(-1, 3)
        assert len(corners) == 3 * facts["triangles"]
        assert np.allclose([corners.min(axis=0), corners.max(axis=0)], facts["bounds"], atol=0.01)


def check_looks(level, materials, textures):
    for material in level.materials:
        stages = materials[material.name]["stages"] if material.name in materials else [material.name] + [""] * 5
        used = (material.texture, material.normal_texture, material.glow_texture)
        assert ["" if index is None else level.textures[index].name for index in used] == [
            stages[stage].lower() for stage in (0, 1, 5)
        ]
        if not stages[0]:
            assert material.colour == pytest.approx(srgb_to_linear(materials[material.name]["colour"][:3]))
    for texture in level.textures:
        image, facts = texture.image, textures[texture.name]
        assert (image.width, image.height, len(image.mips)) == (facts["width"], facts["height"], facts["mips"])
        if image.format.is_block_compressed:
            assert hashlib.sha256(image.mips[0]).hexdigest() == facts["mip0_sha256"]
        pixels = image.rgba().astype(int)
        assert all(abs(pixels[p["y"], p["x"]] - p["rgba"]).max() <= 1 for p in facts["pixels"])


def check_surroundings(level, facts):
    own = facts["environment"]
    ambient = from_hue(own["ambient_hue"], own["ambient_saturation"], own["ambient_brightness"])
    assert level.environment.ambient == pytest.approx(light_to_linear(ambient))
    fog, unit = level.environment.fog, level.space.metres_per_unit
    assert bool(fog) == bool(own["fog"])
    if fog:
        assert (fog.start / unit, fog.end / unit) == pytest.approx((own["fog"]["start"], own["fog"]["end"]))
        assert fog.colour == pytest.approx(srgb_to_linear(np.array(own["fog"]["rgb"]) / 255))
    world, faces = [item for item in level.instances if item.entity is None], level.ledger["faces"]
    corners = np.concatenate([level.colliders[item.colliders[0]].triangles for item in world]).reshape(-1, 3)
    bounds = np.rint(level.space.source_points(np.array([corners.min(axis=0), corners.max(axis=0)]))).tolist()
    assert facts["bsp"] == {
        "blocks": len(world),
        "triangles": faces.read,
        "drawn_triangles": sum(len(level.meshes[item.mesh].triangles) for item in world),
        "bounds": bounds,
    }


def check_install(folder, all_facts):
    assert sorted(path.stem for path in levelport.game_maps(game_dirs=folder)) == sorted(all_facts["levels"])
    for name, facts in all_facts["levels"].items():
        level = levelport.load(name, game_dirs=folder, stand_ins=False)
        known = {kind: all_facts["kernel"][kind] | facts[kind] for kind in ("meshes", "materials", "textures")}
        meshes = {key.lower(): value for key, value in known["meshes"].items()}
        entities = {entity.id: entity for entity in level.entities}
        lights, instances = ({item.entity: item for item in items} for items in (level.lights, level.instances))
        assert entities.keys() == {actor["name"] for actor in facts["actors"]}
        assert lights.keys() == {actor["name"] for actor in facts["actors"] if actor["light"]}
        for actor in facts["actors"]:
            check_actor(entities[actor["name"]], actor)
            if actor["light"]:
                check_light(lights[actor["name"]], actor["light"])
            if actor["mesh"] and actor["mesh"] not in facts["missing_meshes"]:
                check_mesh(level, instances[actor["name"]], meshes[actor["mesh"].lower()], actor["skin"])
        assert sorted({model.name for model in level.missing_models}) == facts["missing_meshes"]
        assert next(entity.id for entity in level.entities if entity.is_spawn) == facts["default_start"]
        assert level.entities[0].get("$title") == facts["title"]
        assert sorted((f"{k.output}LinkDataObject", k.source, k.target, k.parameter) for k in level.links) == sorted(
            (link["class"], link["source"], link["dest"], link["parent_bone"] or "") for link in facts["links"]
        )
        check_looks(level, known["materials"], known["textures"])
        check_surroundings(level, facts)


def test_the_made_up_install(corpus):
    check_install(corpus / "thief/install", json.loads((corpus / "thief/install-facts.json").read_bytes()))


def test_a_real_map_alone(corpus):
    path, facts = corpus / "thief/real/hobbit1.gmp", json.loads((corpus / "thief/real/hobbit1-facts.json").read_bytes())
    (info,) = levelport.info(path)
    assert all(info[key] == facts[key] for key in ("names", "imports", "exports", "bsp_blocks"))
    level = levelport.load(path, stand_ins=False)
    entities = {entity.id: entity for entity in level.entities}
    assert len(entities) == len(facts["actors"])
    for actor in facts["actors"]:
        entity = entities[actor["name"]]
        place = [*entity.placement.position, *entity.placement.rotation]
        assert (entity.class_name, place) == (actor["class"], actor["location"] + actor["rotation"])
        own = entity.get("ObjectMesh", {})
        assert (own.get("Name"), own.get("Skin")) == (actor["own_mesh"], actor["own_skin"])
    links = {(link["name"], e.id, link["target"]) for e in level.entities for link in e.get("$links", ())}
    listed = [link for link in facts["links"] if link["source"] in entities and link["dest"] in entities]
    assert links == {(link["name"], link["source"], link["dest"]) for link in listed}
    assert level.ledger["links"].read == len(facts["links"])
    assert len(level.missing_models) == 728
    assert all(model.bounds for model in level.missing_models)


def test_real_editor_meshes_and_a_level_are_valid_gltf(corpus, gltf_validator, tmp_path):
    done = levelport.extract(corpus / "thief/real/nouveau_cabinet_door_R.tim", tmp_path)
    done += levelport.convert("Millhouse", tmp_path, to="gltf", game_dirs=corpus / "thief/install")
    assert len(done) > 1
    assert not validator_complaints(gltf_validator, [item.path for item in done])

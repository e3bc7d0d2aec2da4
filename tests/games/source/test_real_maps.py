"""Every real map, judged by srctools' records, by SciPy and by what the map's compiler wrote down."""

import json
import struct
from collections import defaultdict
from functools import cached_property

import numpy as np
import pytest
from scipy.spatial import KDTree
from srctools.bsp import BSP, BSP_LUMPS

import levelport
from levelport.api.maps import only_map
from levelport.core.errors import UnsupportedFormatError
from levelport.level import LightKind
from support.judges import corpus_files
from support.vbsp.probing import (
    Probe,
    gap,
    light_direction,
    page_light,
    placed_colliders,
    sample,
    scipy_corners,
    to_source,
)

UNDRAWN_FLAGS = 0x2 | 0x4 | 0x40 | 0x80 | 0x100 | 0x200
PLAYER_SOLID = 0x1 | 0x2 | 0x8 | 0x4000 | 0x10000
WATER = 0x8
FACES_PROBED = 40


class RealMap:
    def __init__(self, path, folder):
        self.path = folder / "map.bsp"
        self.path.write_bytes(only_map(path, None).data)
        self.level = levelport.load(self.path)
        self.bsp = BSP(self.path)
        ldr, hdr = self.lump(BSP_LUMPS.LIGHTING), self.lump(BSP_LUMPS.LIGHTING_HDR)
        self.lighting, self.is_hdr = ldr or hdr, bool(hdr and not ldr)
        self.models = list(struct.iter_unpack("<36x3i", self.lump(BSP_LUMPS.MODELS)))
        self._probes = {}

    def lump(self, lump):
        return self.bsp.lumps[lump].data

    @cached_property
    def faces(self):
        """Each face with its model."""
        faces = self.bsp.hdr_faces if self.is_hdr else self.bsp.faces
        return [(model, face) for model, (_, first, count) in enumerate(self.models) for face in faces[first:][:count]]

    @cached_property
    def flat_faces(self):
        return [(model, face) for model, face in self.faces if face._dispinfo_ind < 0 and is_drawn(face)]

    @cached_property
    def skybox(self):
        """The bounds of the leaves that share the sky camera's area."""
        for camera in self.bsp.ents.by_class["sky_camera"]:
            area = area_of(leaf_at(self, np.array(camera["origin"].split(), float)))
            corners = [
                tuple(end) for leaf in self.bsp.visleafs if area_of(leaf) == area for end in (leaf.mins, leaf.maxes)
            ]
            return np.min(corners, axis=0), np.max(corners, axis=0)
        return None

    def instances(self, model):
        if model == 0:
            return [instance for instance in self.level.instances if instance.name.startswith(("world", "skybox_"))]
        ids = [entity.id for entity in self.level.entities if entity.get("model") == f"*{model}"]
        return [instance for instance in self.level.instances if instance.entity in ids[:1]]

    def hits(self, model, point):
        if model not in self._probes:
            self._probes[model] = Probe(self.level, self.instances(model), placed=False)
        return self._probes[model].at(point)


@pytest.fixture(scope="module", params=corpus_files("source/maps/*"))
def real(request, tmp_path_factory):
    made = RealMap(request.param, tmp_path_factory.mktemp("real"))
    yield made
    made.path.unlink()


def is_drawn(face):
    name = face.texinfo.mat.lower()
    is_tool = name.startswith("tools/") and any(word in name for word in ("trigger", "skyfog", "invisible"))
    return not (face.texinfo.flags.value & UNDRAWN_FLAGS or is_tool)


def area_of(leaf):
    """The low nine bits; srctools splits the field at the seventh."""
    return (leaf.area << 7 | leaf.flags.value) & 0x1FF


def is_sky(face):
    return bool(face.texinfo.flags.value & (0x2 | 0x4))


def outline(face):
    return np.array([tuple(edge.a) for edge in face.edges])


def some(items, count=FACES_PROBED):
    return items[:: len(items) // count + 1]


def expected(corpus, path):
    return json.loads((corpus / "expected.json").read_text("utf-8"))[path.relative_to(corpus).as_posix()]


@pytest.mark.parametrize("path", corpus_files("source/maps/*"))
def test_info_agrees_with_other_readers(corpus, path):
    wanted = {key: value for key, value in expected(corpus, path).items() if not key.startswith("_")}
    (facts,) = levelport.info(path)
    assert {key: facts[key] for key in wanted} == wanted


@pytest.mark.parametrize("path", corpus_files("source/nearmiss/*"))
def test_other_engines_are_refused_by_name(corpus, path, tmp_path):
    (tmp_path / "map.bsp").write_bytes(path.read_bytes())
    with pytest.raises(UnsupportedFormatError) as refusal:
        levelport.load(tmp_path / "map.bsp")
    assert expected(corpus, path)["_refusal"] in str(refusal.value).split("map.bsp")[-1].lower()


def test_the_ledger_balances_and_only_missing_art_fails(real):
    ledger = real.level.ledger
    for kind, tally in ledger.tallies.items():
        assert tally.balanced, kind
        assert kind in ("materials", "textures", "sounds", "soundscapes", "props") or not tally.failed
    assert not [note for note in ledger.notes if note.code.startswith("bad-")]
    faces = ledger["faces"]
    doubles = faces.omitted.get("the underside of water", 0) + faces.omitted.get("the sky around the 3D skybox", 0)
    assert faces.converted + doubles == sum(is_drawn(face) or is_sky(face) for _, face in real.faces)


def test_triangles_face_the_way_of_their_normals(real):
    backwards = total = 0
    for mesh in real.level.meshes:
        assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-4)
        a, b, c = mesh.positions[mesh.triangles].astype(float).transpose(1, 0, 2)
        fronts = np.cross(b - a, c - a)
        areas = np.linalg.norm(fronts, axis=1)
        backwards += areas[(fronts * mesh.normals[mesh.triangles].sum(axis=1)).sum(axis=1) < 0].sum()
        total += areas.sum()
    assert backwards <= total * 1e-4  # terrain can fold over itself


def test_faces_are_drawn_in_place_with_their_material_and_texture_coordinates(real):
    for model, face in some(real.flat_faces):
        if face.area > 1 and face.texinfo.flags.value & WATER:  # one face serves for both sides
            assert any(hit.material.two_sided for hit in real.hits(model, outline(face).mean(axis=0)))
        elif face.area > 1:
            point, info = outline(face).mean(axis=0), face.texinfo
            uv = np.array([point @ tuple(info.s_off) + info.s_shift, point @ tuple(info.t_off) + info.t_shift])
            uv /= np.array(tuple(info.tex_size)[:2]).clip(1) if any(tuple(info.tex_size)) else 128
            assert any(
                hit.front @ tuple(face.plane.normal) > 0.99
                and hit.material.name in info.mat.lower().replace("\\", "/")
                and np.abs((hit.uv - uv + 0.5) % 1 - 0.5).max() < 0.002
                for hit in real.hits(model, point)
            ), (model, point, info.mat)


def light_in_file(real, face, point, next_start, dark):
    """The distance between a face's styles comes from the room that it has before the next face's light."""
    info, styles = face.texinfo, face.light_styles.rstrip(b"\xff")
    x = point @ tuple(info.lightmap_s_off) + info.lightmap_s_shift - face.lightmap_mins[0]
    y = point @ tuple(info.lightmap_t_off) + info.lightmap_t_shift - face.lightmap_mins[1]
    width, height = np.add(face.lightmap_size, 1)
    light = np.zeros(3)
    for slot, style in enumerate(styles):
        offset = face._lightmap_off + slot * (next_start - face._lightmap_off) // len(styles)
        luxels = np.frombuffer(real.lighting, np.uint8, width * height * 4, offset).reshape(height, width, 4)
        light += (style not in dark) * sample(luxels[..., :3] * 2.0 ** luxels[..., 3:].view(np.int8) / 255, x, y)
    return light


def test_the_light_on_faces_is_that_of_the_file(real):
    assert bool(real.level.lightmaps) == bool(real.lighting)
    lit = [face for _, face in real.faces if real.lighting and face._lightmap_off >= 0 and face.light_styles[0] != 255]
    # Each face's light follows one average luxel for each of its styles.
    starts = np.sort([len(real.lighting)] + [f._lightmap_off - 4 * len(f.light_styles.rstrip(b"\xff")) for f in lit])
    lamps = [entity for entity in real.bsp.ents.entities if entity["classname"].startswith("light")]
    dark = {int(lamp["style", 0]) for lamp in lamps if lamp["targetname"] and int(lamp["spawnflags", 0]) & 1}
    by_kind = defaultdict(list)
    for model, face in real.flat_faces if real.lighting else ():
        if face._lightmap_off >= 0 and face.light_styles[0] != 255 and face.area > 1:
            if face.texinfo.flags.value & WATER and face.plane.normal.z <= 0:
                continue
            by_kind[face.texinfo.flags.value & 0x800, face.light_styles[1:].count(255)].append((model, face))
    for model, face in (item for items in by_kind.values() for item in some(items, 20)):
        point = outline(face).mean(axis=0)
        light = light_in_file(real, face, point, starts[np.searchsorted(starts, face._lightmap_off, "right")], dark)
        found = [hit.light for hit in real.hits(model, point)]
        assert any(np.abs(ours - light).max() < 0.01 * light.max() + 1e-4 for ours in found), (point, light, found)


@pytest.mark.parametrize(
    "name", ["gg_autumn.bsp.bz2", "ctf_simplestupid.bsp.bz2", "es_cave3.bsp.bz2", "sdk_vehicles.bsp"]
)
def test_light_is_continuous_across_displacements(corpus, name):
    level = levelport.load(corpus / "source" / "maps" / name)
    terrain = KDTree(next(c.triangles for c in level.colliders if c.triangles is not None).reshape(-1, 3))
    vertices = [
        (mesh, level.lightmaps[surface.lightmap], vertex)
        for mesh in level.meshes
        if mesh.name.startswith("world_")
        for on_terrain in [terrain.query(mesh.positions)[0] < 1e-4]
        for surface in mesh.surfaces
        for vertex in surface.first_vertex + np.flatnonzero(on_terrain[surface.first_vertex :][: surface.vertex_count])
    ]
    places = [np.append(mesh.positions[vertex], mesh.normals[vertex]) for mesh, _, vertex in vertices]
    jumps = []
    for pair in some(sorted(KDTree(places).query_pairs(1e-3)), 400):
        one, other = (page_light(page, mesh.lightmap_uvs[at]).sum() for mesh, page, at in (vertices[i] for i in pair))
        jumps.append(abs(one - other) / max(one, other, 0.01))
    assert len(jumps) > 100
    assert np.mean(jumps) < 0.08  # projecting the light axes instead gives 0.3 and more


def planes_of(brush):
    return np.array([(*side.plane.normal, side.plane.dist) for side in brush.sides if not side.is_bevel_plane])


def test_hull_corners_agree_with_scipy(real):
    hulls = real.level.brushes.hulls
    assert len(hulls) == len(real.bsp.brushes)
    for index in some(np.argsort(-np.diff(real.level.brushes.side_starts), kind="stable").tolist()):
        theirs = scipy_corners(planes_of(real.bsp.brushes[index]))
        assert gap(to_source(real.level, hulls.corners(index)), theirs) < 0.05, index


def leaf_at(real, point):
    node = real.bsp.nodes[0]
    while hasattr(node, "plane"):
        in_front = point @ tuple(node.plane.normal) >= node.plane.dist
        node = node.child_neg if in_front else node.child_pos  # srctools calls the first child negative
    return node


def in_skybox(real, point, margin):
    return real.skybox is not None and (np.abs(point - point.clip(*real.skybox)) <= margin).all()


def test_what_is_in_the_skybox_is_within_its_area_and_nothing_else_is(real):
    for instance in real.level.instances:
        if instance.name.startswith(("world_", "skybox_")):
            points = to_source(real.level, real.level.meshes[instance.mesh].positions[::50])
            assert {bool(in_skybox(real, point, margin=64)) for point in points} == {instance.in_sky}
        assert not (instance.in_sky and instance.colliders)


def test_no_world_brush_that_stops_players_is_lost(real):
    """The compiler puts a brush in no leaf when others swallow it, or when it lies in the void around the map."""
    level = real.level
    blocking = [collider.hulls for _, collider in placed_colliders(level) if collider.blocks and collider.hulls]
    shapes = {hulls.corners(hull).tobytes() for hulls in blocking for hull in range(len(hulls))}
    kept, lost = [], []
    for index, brush in enumerate(real.bsp.brushes):
        points = level.brushes.hulls.corners(index)
        if brush.contents.value & PLAYER_SOLID and level.brushes.entities[index] < 0:
            if points.tobytes() in shapes:
                kept.append(planes_of(brush))
            else:
                lost += list(to_source(level, points * 0.8 + points.mean(axis=0) * 0.2))
    planes, starts = np.concatenate(kept), np.cumsum([0, *map(len, kept[:-1])])
    for point in (point for point in lost if not in_skybox(real, point, margin=256)):
        nearest = np.maximum.reduceat(planes @ (*point, -1), starts).min()
        assert nearest < 1 or leaf_at(real, point).contents.value & PLAYER_SOLID, point


def world_lights(real):
    """Kind, origin, colour, direction, the cosines of the cone and the terms of the falloff, as they were baked."""
    lump = real.bsp.lumps[BSP_LUMPS.WORLDLIGHTS_HDR if real.is_hdr else BSP_LUMPS.WORLDLIGHTS]
    for row in struct.iter_unpack("<9f" + "12x" * lump.version + "4xi4x2f8x3f12x", lump.data):
        kind = {1: LightKind.POINT, 2: LightKind.SPOT, 3: LightKind.SUN, 5: "ambient"}.get(row[9])
        if kind:
            yield kind, *np.split(np.array(row[:9]), 3), row[10:12], row[12:]


def test_lamps_agree_with_the_light_compiler(real):
    level, count = real.level, 0
    lamps = [light for light in level.lights if light.baked]
    places = np.array([level.entities[int(light.entity)].placement.position for light in lamps])
    for kind, origin, colour, direction, cone, (constant, linear, quadratic) in world_lights(real):
        if kind == "ambient":
            assert level.environment.ambient == pytest.approx(colour, rel=0.01, abs=1e-4)
            continue
        count += 1
        verdicts = []
        for light in (lamps[index] for index in np.flatnonzero(np.abs(places - origin).max(axis=1) < 0.1)):
            units = float(level.entities[int(light.entity)].get("_fifty_percent_distance", 0)) or 100
            theirs = colour if kind is LightKind.SUN else colour / (constant + linear * units + quadratic * units**2)
            ours = np.array(light.colour) * light.energy / (units * level.space.metres_per_unit) ** light.falloff
            angles = np.radians([light.inner_angle, light.outer_angle])
            verdicts.append({
                "kind": light.kind is kind,
                "strength": np.allclose(ours, theirs, rtol=0.01, atol=1e-4),
                "direction": kind is LightKind.POINT or light_direction(level, light) @ direction > 0.9999,
                "cone": kind is not LightKind.SPOT or np.allclose(np.cos(angles), cone, atol=1e-4),
            })  # fmt: skip
        assert any(all(verdict.values()) for verdict in verdicts), (origin, verdicts)
    assert count == len(lamps)

"""Emitters as `GPUParticles3D` nodes. Godot's own process material cannot choose a velocity from a box."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import structs

from levelport.core.text import safe_name
from levelport.export.godot import text
from levelport.export.godot.entities import Homes
from levelport.export.godot.library import RUNTIME, Library
from levelport.export.godot.materials import MaterialFiles
from levelport.export.godot.meshes import encode_meshes, parts_of
from levelport.export.godot.tree import Tree
from levelport.level import Emitter, Level, Mesh

_MOST_PARTICLES = 20_000
_LIFETIMES = 0.01, 600.0  # seconds
_LONGEST_HEAD_START = 4.0  # seconds that are played before the first frame, so that smoke has risen already
_MOST_DRAW_PASSES = 4
_LINEAR = 1  # a curve's tangents


def add_emitters(tree: Tree, homes: Homes, level: Level, library: Library, materials: MaterialFiles) -> None:
    resource = tree.resource
    quad = resource.internal("QuadMesh", {}) if any(emitter.mesh is None for emitter in level.emitters) else None
    places = homes.placements([(emitter.entity, emitter.transform) for emitter in level.emitters]).texts()
    for emitter, at in zip(level.emitters, places, strict=True):
        looks: dict[str, Any]
        if emitter.mesh is None:
            path = materials.particle_path(emitter.material, emitter.frames)
            radius, looks = 1.0, {"material_override": resource.external("Material", path), "draw_pass_1": quad}
        else:
            mesh = level.meshes[emitter.mesh]
            radius = float(np.abs(np.nan_to_num(mesh.positions, posinf=0, neginf=0)).max(initial=0)) * 3**0.5
            files = [resource.external("ArrayMesh", path) for path in _mesh_files(mesh, library, materials)]
            looks = {"draw_passes": max(len(files), 1)} | {f"draw_pass_{n}": file for n, file in enumerate(files, 1)}
        if emitter.in_sky:
            looks |= {"visible": level.sky is not None, "metadata/levelport_in_sky": True}
        name = safe_name(emitter.name, "Particles")
        tree.add(
            homes.path(emitter.entity), name, 'type="GPUParticles3D"', _node(resource, emitter, radius) | looks, at
        )


def _mesh_files(mesh: Mesh, library: Library, materials: MaterialFiles) -> list[str]:
    mesh = structs.replace(mesh, colours=None)  # Godot would multiply a particle's colour by them
    parts = parts_of(mesh)[:_MOST_DRAW_PASSES]
    (files,) = encode_meshes([mesh], [parts], lambda surface: materials.particle_path(surface.material))
    return [library.add("meshes", "", ".res", data) for data in files]


def _node(resource: text.TextResource, emitter: Emitter, radius: float) -> dict[str, Any]:
    shortest, longest = sorted(text.bounded(seconds, *_LIFETIMES) for seconds in emitter.lifetime)
    # Godot starts each particle again after the longest life, so more are needed to keep `count` alive.
    amount = emitter.count * 2 * longest / (shortest + longest) if emitter.repeats else emitter.count
    values: dict[str, Any] = {
        "start_min": text.constructed("Vector3", emitter.start[0]),
        "start_max": text.constructed("Vector3", emitter.start[1]),
        "velocity_min": text.constructed("Vector3", emitter.velocity[0]),
        "velocity_max": text.constructed("Vector3", emitter.velocity[1]),
        "acceleration": text.constructed("Vector3", emitter.acceleration),
        "life": text.constructed("Vector2", (shortest / longest, 1)),
        "size": text.constructed("Vector2", emitter.size),
        "spin": text.constructed("Vector2", emitter.spin),
        "random_frame": emitter.random_frame,
    }
    if emitter.colours:
        values["colours"] = _gradient(resource, emitter.colours)
    if emitter.sizes:
        values["sizes"] = _curve(resource, emitter.sizes)
    process = {"shader": resource.external("Shader", f"{RUNTIME}/particles.gdshader")}
    process |= {f"shader_parameter/{name}": value for name, value in values.items()}
    return {
        "cast_shadow": 0,
        "emitting": emitter.enabled and emitter.count > 0,
        "amount": round(text.bounded(amount, 1, _MOST_PARTICLES)),
        "lifetime": longest,
        "one_shot": not emitter.repeats,
        "preprocess": min(longest, _LONGEST_HEAD_START) if emitter.repeats and emitter.enabled else 0.0,
        "visibility_aabb": _reach(emitter, longest, radius),
        "local_coords": True,
        "process_material": resource.internal("ShaderMaterial", process),
    }


def _reach(emitter: Emitter, seconds: float, radius: float) -> text.Code:
    """A box that no particle leaves. Godot stops an emitter whose box is out of sight."""
    growth = max((abs(size) for _, size in emitter.sizes), default=1.0)
    margin = radius * growth * max(map(abs, emitter.size))
    low, size = [], []
    for axis in range(3):
        starts = [corner[axis] for corner in emitter.start]
        flights = [0.0, *(corner[axis] * seconds for corner in emitter.velocity)]
        falls = [0.0, emitter.acceleration[axis] * seconds**2 / 2]
        low.append(min(starts) + min(flights) + min(falls) - margin)
        size.append(max(starts) + max(flights) + max(falls) + margin - low[-1])
    return text.constructed("AABB", low + size)


def _gradient(resource: text.TextResource, colours: Sequence[tuple[float, Sequence[float]]]) -> text.Code:
    points = {
        "offsets": text.constructed("PackedFloat32Array", [time for time, _ in colours]),
        "colors": text.constructed("PackedColorArray", [value for _, rgba in colours for value in rgba]),
    }
    return resource.internal("GradientTexture1D", {"gradient": resource.internal("Gradient", points), "use_hdr": True})


def _curve(resource: text.TextResource, sizes: Sequence[tuple[float, float]]) -> text.Code:
    points = sorted({text.bounded(time, 0, 1): text.bounded(size, 0) for time, size in sizes}.items())
    slopes = [0.0, *((b - a) / (end - start) for (start, a), (end, b) in pairwise(points)), 0.0]
    data: list[Any] = []
    for point, (before, after) in zip(points, pairwise(slopes), strict=True):
        data += text.constructed("Vector2", point), before, after, _LINEAR, _LINEAR
    limits = [0.0, max(1.0, *(size for _, size in points)), 0.0, 1.0]
    curve = resource.internal("Curve", {"_limits": limits, "_data": data, "point_count": len(points)})
    return resource.internal("CurveTexture", {"curve": curve})

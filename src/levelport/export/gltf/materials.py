"""Materials. Each is written when it is first needed."""

from functools import cache, partial

import numpy as np

from levelport.export.gltf.container import Container, Json, bounded
from levelport.export.gltf.layers import Canvas, coats, paint
from levelport.export.gltf.pixels import green_flipped, srgb_bytes
from levelport.export.gltf.surfaces import Recipe, base_colour, emission, emits, glow_of, is_unlit
from levelport.export.gltf.textures import Textures
from levelport.level import Blend, Level, Material
from levelport.level.materials import UvTransform

_AS_THEY_ARE = ("colour_known", "is_water", "decal_order", "shine")  # in extras, where they are set
_SMOOTHEST = 0.1


def takes_vertex_light(material: Material) -> bool:
    """Baked light needs an unlit material, which has no emission. So what glows is left to the lamps."""
    return not (is_unlit(material) or material.shows_sky or any(glow_of(material)))


class Materials:
    def __init__(self, file: Container, level: Level) -> None:
        self._file = file
        self._level = level
        self._textures = Textures(file, level)
        self._material = cache(self._write_material)
        self._canvas = cache(partial(Canvas.of, level))
        self._painting = cache(self._write_painting)
        self._normal_mapped: set[int] = set()

    def index(self, material: int, page: int | None = None, *, vertex_lit: bool = False) -> int:
        """glTF keeps the lighting in the material, so a lit one is written for each page, and for vertex light."""
        return self._material(material, None if is_unlit(self._level.materials[material]) else page, vertex_lit)

    def uv_transform(self, index: int) -> UvTransform:
        """From a mesh's coordinates to those that the written material needs."""
        material = self._level.materials[index]
        return self._canvas(index).from_mesh if material.layers else material.uv_transform

    def image(self, texture: int) -> int:
        """Where a texture of the level is in the file."""
        return self._textures.plain(texture)

    def needs_tangents(self, written: int) -> bool:
        return written in self._normal_mapped

    def _write_material(self, index: int, page: int | None, vertex_lit: bool) -> int:
        material = self._level.materials[index]
        surface = self._base_colour(index) | {"metallicFactor": 0, "roughnessFactor": _roughness(material)}
        item: Json = {"pbrMetallicRoughness": surface, "extras": self._extras(index)}
        if material.blend is Blend.MASK:
            item |= {"alphaMode": "MASK", "alphaCutoff": bounded(material.mask_threshold, 0, 1)}
        elif material.blend is not Blend.OPAQUE or (material.is_water and material.opacity < 1):
            item["alphaMode"] = "BLEND"
        if material.two_sided:
            item["doubleSided"] = True
        if is_unlit(material) or vertex_lit:
            self._file.extend(item, "KHR_materials_unlit", {})
        elif not material.layers:  # their coordinates are the painting's
            self._add_glow_and_normals(item, material)
        if vertex_lit:
            item["extras"]["vertex_lit"] = True
        if page is not None:
            texture, scale = self._textures.lightmap(page)
            self._file.extend(item, "MOZ_lightmap", {"index": texture, "texCoord": 1, "intensity": scale})
            item["extras"] |= {"lightmap_image": texture, "lightmap_scale": scale}  # importers keep only extras
        written = self._file.add_named("materials", material.name, item)
        if "normalTexture" in item:
            self._normal_mapped.add(written)
        return written

    def _extras(self, index: int) -> Json:
        material = self._level.materials[index]
        extras: Json = {"name": material.name, "blend": material.blend, "found": material.found}
        if material.second_texture is not None:
            extras["second_image"] = self._textures.plain(material.second_texture)
        if material.second_colour is not None:
            extras["second_colour"] = [bounded(channel, 0, 1) for channel in material.second_colour]
        if material.frames:
            extras |= {"frame_images": list(map(self.image, material.frames)), "frame_rate": material.frame_rate}
        usual = Material(material.name)
        extras |= {key: value for key in _AS_THEY_ARE if (value := getattr(material, key)) != getattr(usual, key)}
        if any(material.uv_speed):
            extras["uv_speed"] = [bounded(speed) for speed in material.uv_speed]
        if material.layers:
            canvas = self._canvas(index)
            extras["layers"] = [
                {"name": coat.name, "colour": [bounded(channel, 0, 1) for channel in coat.colour]}
                | self._layer_image("image", coat.texture, canvas.onto(coat.uv_transform).tolist())
                | self._layer_image("coverage", coat.coverage, canvas.onto().tolist())
                for coat in coats(material)
            ]
        return extras

    def _layer_image(self, key: str, texture: int | None, rows: list[list[float]]) -> Json:
        return {} if texture is None else {key: self._textures.plain(texture), f"{key}_uvs": rows}

    def _base_colour(self, index: int) -> Json:
        material = self._level.materials[index]
        if material.layers:
            factor: tuple[float, ...] = (1.0, 1.0, 1.0, bounded(material.opacity, 0, 1))
            return {"baseColorFactor": factor, "baseColorTexture": {"index": self._painting(index)}}
        recipe, factor = base_colour(material)
        if not recipe.textures:
            return {"baseColorFactor": factor if recipe == Recipe() else _colour_of(recipe)}
        purpose = material.blend if recipe.blend is not Blend.OPAQUE else "merged"
        return {"baseColorFactor": factor, "baseColorTexture": {"index": self._texture(recipe, purpose)}}

    def _add_glow_and_normals(self, item: Json, material: Material) -> None:
        if emits(material):
            glow = glow_of(material)
            strength = max(1.0, *glow)
            item["emissiveFactor"] = [channel / strength for channel in glow]
            if strength > 1:
                self._file.extend(item, "KHR_materials_emissive_strength", {"emissiveStrength": strength})
            if (recipe := emission(material)).textures:
                item["emissiveTexture"] = {"index": self._texture(recipe, "glow")}
        if material.normal_texture is not None:
            make = partial(green_flipped, self._level.textures[material.normal_texture].image)
            item["normalTexture"] = {"index": self._textures.derived(material.normal_texture, "normal", (), make)}

    def _texture(self, recipe: Recipe, purpose: str) -> int:
        first = recipe.textures[0]
        if recipe == Recipe(texture=first):
            return self._textures.plain(first)
        return self._textures.derived(first, purpose, recipe, lambda: srgb_bytes(recipe.linear(self._level.textures)))

    def _write_painting(self, index: int) -> int:
        material = self._level.materials[index]
        pixels = paint(material, self._canvas(index), self._level.textures)
        return self._textures.add_clamped(f"painted_{material.name}", pixels)


def _roughness(material: Material) -> float:
    """What is no metal mirrors a fixed share in glTF, so shine can only make that sharper."""
    return _SMOOTHEST if material.is_water else max(1 - bounded(material.shine, 0, 1) ** 0.5, _SMOOTHEST)


def _colour_of(recipe: Recipe) -> list[float]:
    """Of one without textures."""
    colour: list[float] = np.clip(recipe.linear([])[0, 0], 0, 1).tolist()
    return colour

"""Materials as text resources, each on a variant of the add-on's one surface shader."""

from typing import Any

from levelport.export.godot import text
from levelport.export.godot.library import Library
from levelport.export.godot.options import GodotOptions
from levelport.export.godot.textures import add_lightmap, add_texture
from levelport.level import Blend, Level, Material, Mesh, Surface

_SHADER = "res://addons/levelport/runtime/surface.gdshaderinc"


class MaterialFiles:
    """Adds a material, with its shader and textures, to the library when a surface first uses it."""

    def __init__(self, level: Level, library: Library, options: GodotOptions) -> None:
        self._level = level
        self._library = library
        self._as_png = options.textures == "png"
        self._materials: dict[tuple[int, int | None], str] = {}
        self._textures: dict[tuple[int, bool], str] = {}
        self._pages: dict[int, str] = {}

    def path(self, mesh: Mesh, surface: Surface) -> str:
        key = surface.material, surface.lightmap
        if key not in self._materials:
            self._materials[key] = self._add(self._level.materials[surface.material], surface.lightmap)
        return self._materials[key]

    def _add(self, material: Material, page: int | None) -> str:
        if material.unlit or material.blend is Blend.MULTIPLY:
            page = None
        resource = text.TextResource('gd_resource type="ShaderMaterial"')
        shader = resource.external("Shader", self._shader(material, page))
        parameters: dict[str, Any] = {"colour": text.colour(material.colour, material.opacity)}
        if material.blend is Blend.MASK:
            parameters["mask_threshold"] = float(material.mask_threshold)
        for name, texture in (("base_texture", material.texture), ("second_texture", material.second_texture)):
            if texture is not None:
                parameters[name] = resource.external("Texture2D", self._texture(texture, material.blend))
        if page is not None:
            if page not in self._pages:
                self._pages[page] = add_lightmap(self._library, self._level.lightmaps[page])
            parameters["lightmap"] = resource.external("Texture2D", self._pages[page])
        values = {f"shader_parameter/{name}": value for name, value in parameters.items()}
        resource.section("resource", {"resource_name": material.name, "shader": shader, **values})
        return self._library.add("materials", material.name or "unnamed", ".tres", resource.encode())

    def _shader(self, material: Material, page: int | None) -> str:
        texture = None if material.texture is None else self._level.textures[material.texture]
        features = {
            material.blend.name: material.blend is not Blend.OPAQUE,
            "LIGHTMAP": page is not None,
            "UNLIT": material.unlit,
            "TWO_SIDED": material.two_sided,
            "SECOND_TEXTURE": material.second_texture is not None,
            "CLAMP_U": texture is not None and texture.clamp_u,
            "CLAMP_V": texture is not None and texture.clamp_v,
        }
        chosen = [name for name, is_on in features.items() if is_on]
        lines = ["shader_type spatial;", "", *(f"#define LP_{name}" for name in chosen), f'#include "{_SHADER}"', ""]
        return self._library.add("shaders", "_".join(chosen) or "plain", ".gdshader", "\n".join(lines).encode())

    def _texture(self, number: int, blend: Blend) -> str:
        key = number, blend in (Blend.MASK, Blend.ALPHA)
        if key not in self._textures:
            texture = self._level.textures[number]
            self._textures[key] = add_texture(self._library, texture, as_png=self._as_png, needs_alpha=key[1])
        return self._textures[key]

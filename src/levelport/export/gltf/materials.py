"""Materials, and the textures and lightmap pages that they use. Each is written when it is first needed."""

from functools import cache

import numpy as np

from levelport.core.arrays import Pixels
from levelport.core.images import encode_png
from levelport.core.text import safe_name
from levelport.export.gltf.container import Container, Json, bounded
from levelport.export.gltf.pixels import as_alpha_blend, scaled_lightmap, srgb_bytes
from levelport.level import Blend, Level, Material, Texture

_LINEAR, _LINEAR_MIPMAP_LINEAR = 9729, 9987
_WRAP = {False: 10497, True: 33071}  # by whether the axis is clamped


def _is_unlit(material: Material) -> bool:
    """What multiplies only darkens the light that is behind it."""
    return material.unlit or material.blend is Blend.MULTIPLY


class Materials:
    def __init__(self, file: Container, level: Level) -> None:
        self._file = file
        self._level = level
        self._material = cache(self._write_material)
        self._texture = cache(self._write_texture)
        self._blended_texture = cache(self._write_blended_texture)
        self._lightmap = cache(self._write_lightmap)
        self._sampler = cache(self._write_sampler)

    def index(self, material: int, page: int | None) -> int:
        """glTF keeps the lightmap in the material, so a lit material is written once for each page that it is on."""
        return self._material(material, None if _is_unlit(self._level.materials[material]) else page)

    def _write_material(self, index: int, page: int | None) -> int:
        material = self._level.materials[index]
        extras: Json = {"name": material.name, "blend": material.blend, "found": material.found}
        surface = self._base_colour(material) | {"metallicFactor": 0, "roughnessFactor": 1}
        item: Json = {"pbrMetallicRoughness": surface, "extras": extras}
        if material.blend is Blend.MASK:
            item |= {"alphaMode": "MASK", "alphaCutoff": bounded(material.mask_threshold, 0, 1)}
        elif material.blend is not Blend.OPAQUE:
            item["alphaMode"] = "BLEND"
        if material.two_sided:
            item["doubleSided"] = True
        if _is_unlit(material):
            self._file.extend(item, "KHR_materials_unlit", {})
        if material.second_texture is not None:
            extras["second_image"] = self._texture(material.second_texture)
        if page is not None:
            texture, scale = self._lightmap(page)
            self._file.extend(item, "MOZ_lightmap", {"index": texture, "texCoord": 1, "intensity": scale})
            extras |= {"lightmap_image": texture, "lightmap_scale": scale}  # importers keep extras, not extensions
        return self._file.add_named("materials", material.name, item)

    def _base_colour(self, material: Material) -> Json:
        factor = tuple(bounded(value, 0, 1) for value in (*material.colour, material.opacity))
        if material.blend in (Blend.ADD, Blend.MULTIPLY):
            if material.texture is None:
                return {"baseColorFactor": np.clip(as_alpha_blend(np.array(factor), material.blend), 0, 1).tolist()}
            return {"baseColorTexture": {"index": self._blended_texture(material.texture, material.blend, factor)}}
        if material.texture is None:
            return {"baseColorFactor": factor}
        return {"baseColorFactor": factor, "baseColorTexture": {"index": self._texture(material.texture)}}

    def _write_texture(self, index: int) -> int:
        texture = self._level.textures[index]
        return self._write_image(texture.name, texture.image.rgba(), self._sampler_of(texture))

    def _write_blended_texture(self, index: int, blend: Blend, factor: tuple[float, ...]) -> int:
        texture = self._level.textures[index]
        pixels = srgb_bytes(as_alpha_blend(texture.image.linear() * np.array(factor, np.float32), blend))
        return self._write_image(f"{texture.name}_{blend}", pixels, self._sampler_of(texture))

    def _write_lightmap(self, page: int) -> tuple[int, float]:
        pixels, scale = scaled_lightmap(self._level.lightmaps[page])
        sampler = self._sampler(_LINEAR, True, True)  # mips would mix the faces that share a page
        return self._write_image("lightmap", pixels, sampler), scale

    def _write_image(self, name: str, pixels: Pixels, sampler: int) -> int:
        """An image and its texture, which have the same index. Importers make files of images, named as here."""
        image: Json = {"mimeType": "image/png", "bufferView": self._file.add_view(encode_png(pixels))}
        index = self._file.add("images", image)
        image["name"] = f"{index}_{safe_name(name)}"
        return self._file.add("textures", {"source": index, "sampler": sampler})

    def _sampler_of(self, texture: Texture) -> int:
        return self._sampler(_LINEAR_MIPMAP_LINEAR, texture.clamp_u, texture.clamp_v)

    def _write_sampler(self, minify: int, clamp_u: bool, clamp_v: bool) -> int:
        sampler = {"magFilter": _LINEAR, "minFilter": minify, "wrapS": _WRAP[clamp_u], "wrapT": _WRAP[clamp_v]}
        return self._file.add("samplers", sampler)

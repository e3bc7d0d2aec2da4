"""A material's several textures, merged into the base colour and the emission that glTF has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Floats
from levelport.export.gltf.container import bounded
from levelport.export.gltf.pixels import as_alpha_blend, resized
from levelport.level import Blend, Material, Texture

_WHITE = np.ones((1, 1, 4), np.float32)


class Recipe(NamedTuple):
    """All that decides the pixels of a merged image."""

    factor: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    texture: int | None = None
    opacity_texture: int | None = None
    glow_mask: int | None = None
    glow: tuple[float, ...] = (0.0, 0.0, 0.0)
    glow_texture: int | None = None
    blend: Blend = Blend.OPAQUE

    @property
    def textures(self) -> list[int]:
        used = (self.texture, self.glow_texture, self.opacity_texture, self.glow_mask)
        return [index for index in used if index is not None]

    def linear(self, textures: Sequence[Texture]) -> Floats:
        """Colour and alpha of shape (height, width, 4), as large as the largest texture."""
        images = [textures[index].image for index in self.textures]
        size = max(((image.width, image.height) for image in images), key=np.prod, default=(1, 1))

        def read(index: int | None) -> Floats:
            return _WHITE if index is None else resized(textures[index].image, *size).linear()

        result = np.broadcast_to(read(self.texture), (size[1], size[0], 4)).copy()
        if self.opacity_texture is not None:
            result[..., 3] = read(self.opacity_texture)[..., 3]
        result *= np.array(self.factor, np.float32)
        glow = read(self.glow_texture)[..., :3] * np.array(self.glow, np.float32)
        if self.glow_mask is None:
            result[..., :3] += glow
        else:
            result[..., :3] += (glow - result[..., :3]) * read(self.glow_mask)[..., 3:]
        return as_alpha_blend(result, self.blend) if self.blend in (Blend.ADD, Blend.MULTIPLY) else result


def is_unlit(material: Material) -> bool:
    """What multiplies only darkens the light that is behind it."""
    return material.unlit or material.blend is Blend.MULTIPLY


def glow_of(material: Material) -> tuple[float, ...]:
    return tuple(bounded(channel, 0) for channel in material.glow)


def emits(material: Material) -> bool:
    """Whether its glow is glTF's emission. An unlit material has none, and adding would fade it with the alpha."""
    return any(glow_of(material)) and not is_unlit(material) and material.blend is not Blend.ADD


def base_colour(material: Material) -> tuple[Recipe, tuple[float, ...]]:
    """What makes the base colour's image, and the factor that is left for the material to apply."""
    factor = tuple(bounded(value, 0, 1) for value in (*material.colour, material.opacity))
    has_own_alpha = material.blend is not Blend.OPAQUE and material.opacity_texture != material.texture
    opacity = material.opacity_texture if has_own_alpha else None
    recipe = Recipe(texture=material.texture, opacity_texture=opacity, glow_mask=material.glow_mask)
    if any(glow_of(material)) and not emits(material):
        recipe = recipe._replace(factor=factor, glow=glow_of(material), glow_texture=material.glow_texture)
    if material.blend in (Blend.ADD, Blend.MULTIPLY):
        recipe = recipe._replace(factor=factor, blend=material.blend)
    return recipe, (1.0, 1.0, 1.0, 1.0) if recipe.factor == factor else factor


def emission(material: Material) -> Recipe:
    """What makes the image that the glow's colour multiplies."""
    black, white = (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0)
    if material.glow_mask is None:
        return Recipe(texture=material.glow_texture)
    return Recipe(black, glow_mask=material.glow_mask, glow=white, glow_texture=material.glow_texture)

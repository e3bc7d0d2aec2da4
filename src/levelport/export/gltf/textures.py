"""Images, each with its one texture of the same index. Each is written when it is first needed."""

from collections.abc import Callable, Hashable
from functools import cache

from levelport.core.arrays import Pixels
from levelport.core.images import encode_png
from levelport.core.text import safe_name
from levelport.export.gltf.container import Container, Json
from levelport.export.gltf.pixels import scaled_lightmap
from levelport.level import Level

_LINEAR, _LINEAR_MIPMAP_LINEAR = 9729, 9987
_WRAP = {False: 10497, True: 33071}  # by whether the axis is clamped


class Textures:
    def __init__(self, file: Container, level: Level) -> None:
        self._file = file
        self._level = level
        self._written: dict[tuple[int, str, Hashable], int] = {}
        self._sampler = cache(self._write_sampler)
        self.lightmap = cache(self._write_lightmap)

    def plain(self, index: int) -> int:
        return self.derived(index, "", (), self._level.textures[index].image.rgba)

    def derived(self, index: int, purpose: str, recipe: Hashable, make: Callable[[], Pixels]) -> int:
        """Pixels that are named and wrapped like a texture of the level. `recipe` is all else that they depend on."""
        key, texture = (index, purpose, recipe), self._level.textures[index]
        if key not in self._written:
            sampler = self._sampler(_LINEAR_MIPMAP_LINEAR, texture.clamp_u, texture.clamp_v)
            self._written[key] = self._write(f"{texture.name}_{purpose}", make(), sampler)
        return self._written[key]

    def add_clamped(self, name: str, pixels: Pixels) -> int:
        return self._write(name, pixels, self._sampler(_LINEAR_MIPMAP_LINEAR, True, True))

    def _write_lightmap(self, page: int) -> tuple[int, float]:
        pixels, scale = scaled_lightmap(self._level.lightmaps[page])
        sampler = self._sampler(_LINEAR, True, True)  # mips would mix the faces that share a page
        return self._write("lightmap", pixels, sampler), scale

    def _write(self, name: str, pixels: Pixels, sampler: int) -> int:
        """Importers make files of images, named as here."""
        image: Json = {"mimeType": "image/png", "bufferView": self._file.add_view(encode_png(pixels))}
        index = self._file.add("images", image)
        image["name"] = f"{index}_{safe_name(name)}"
        return self._file.add("textures", {"source": index, "sampler": sampler})

    def _write_sampler(self, minify: int, clamp_u: bool, clamp_v: bool) -> int:
        sampler = {"magFilter": _LINEAR, "minFilter": minify, "wrapS": _WRAP[clamp_u], "wrapT": _WRAP[clamp_v]}
        return self._file.add("samplers", sampler)

"""Reading all that a package holds, and finding the real ones."""

import json
from functools import cache, partial

from levelport.formats.unreal import Package
from levelport.formats.unreal.level import read_level
from levelport.formats.unreal.model import read_model
from levelport.formats.unreal.polys import read_polys
from levelport.formats.unreal.sound import read_sound
from levelport.formats.unreal.static_mesh import read_static_mesh, read_static_mesh_instance
from levelport.formats.unreal.terrain import read_terrain
from levelport.formats.unreal.texture import read_palette, read_texture
from support import judges

READERS = {
    "Cubemap": read_texture,
    "Level": read_level,
    "Model": read_model,
    "Palette": read_palette,
    "Polys": read_polys,
    "Sound": read_sound,
    "StaticMesh": read_static_mesh,
    "StaticMeshInstance": partial(read_static_mesh_instance, lights=True),
    "TerrainInfo": read_terrain,
    "Texture": read_texture,
}


def opened(builder, **settings):
    return Package("test.ut2", builder.build(), **settings)


@cache
def real_package(path):
    return Package(path.name, path.read_bytes())


def real_maps():
    return judges.corpus_files("unreal/maps/*") + judges.corpus_files("unreal/complex_movers/Maps/*")


def real_packages():
    return real_maps() + judges.corpus_files("unreal/packages/*") + judges.corpus_files("unreal/complex_movers/*/*x")


def known_facts(path):
    """What other readers say of a corpus file."""
    return json.loads((judges.CORPUS / "expected.json").read_text("utf-8"))[path.relative_to(judges.CORPUS).as_posix()]

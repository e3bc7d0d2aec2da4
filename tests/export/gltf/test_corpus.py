import pytest

import levelport
from levelport.export.gltf import encode_glb
from support.gltf import Glb, validator_complaints


@pytest.mark.parametrize(
    "patterns", [["source/maps/*"], ["unreal/maps/*", "unreal/complex_movers"]], ids=["source", "unreal"]
)
def test_every_real_map_passes_the_validator_with_all_of_its_triangles(corpus, gltf_validator, tmp_path, patterns):
    """One test for many maps, because the validator is slow to start and to warm up."""
    paths = []
    for source in sorted(path for pattern in patterns for path in corpus.glob(pattern)):
        levels = list(levelport.load_all(source))
        assert levels, source.name
        for number, level in enumerate(levels):
            data = encode_glb(level)
            assert drawn_triangles(Glb(data)) == placed_triangles(level), source.name
            paths.append(tmp_path / f"{source.name}.{number}.glb")
            paths[-1].write_bytes(data)
    assert paths
    assert validator_complaints(gltf_validator, paths) == {}


def placed_triangles(level):
    return sum(
        surface.triangle_count
        for instance in level.instances
        if instance.mesh is not None
        for place, surface in enumerate(level.meshes[instance.mesh].surfaces)
        if not level.materials[instance.materials[place] if instance.materials else surface.material].shows_sky
    )


def drawn_triangles(glb):
    meshes = [glb["meshes"][node["mesh"]] for node in glb["nodes"] if "mesh" in node]
    return sum(glb["accessors"][item["indices"]]["count"] // 3 for mesh in meshes for item in mesh["primitives"])

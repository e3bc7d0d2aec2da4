import levelport
from levelport.export.gltf import encode_glb
from support.gltf import Glb, validator_complaints


def test_every_real_map_passes_the_validator_with_all_of_its_triangles(corpus, gltf_validator, tmp_path):
    """One test for all maps, because the validator is slow to start and to warm up."""
    paths = []
    for source in sorted((corpus / "source" / "maps").iterdir()):
        levels = list(levelport.load_all(source))
        assert levels, source.name
        for number, level in enumerate(levels):
            data = encode_glb(level)
            placed = [level.meshes[instance.mesh] for instance in level.instances if instance.mesh is not None]
            assert drawn_triangles(Glb(data)) == sum(len(mesh.triangles) for mesh in placed), source.name
            paths.append(tmp_path / f"{source.name}.{number}.glb")
            paths[-1].write_bytes(data)
    assert paths
    assert validator_complaints(gltf_validator, paths) == {}


def drawn_triangles(glb):
    meshes = [glb["meshes"][node["mesh"]] for node in glb["nodes"] if "mesh" in node]
    return sum(glb["accessors"][item["indices"]]["count"] // 3 for mesh in meshes for item in mesh["primitives"])

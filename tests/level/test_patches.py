import numpy as np

from levelport.level.patches import CHUNK_TRIANGLES, Patches, build_meshes, chunks, fans, plain_colours


def squares(materials, lightmaps):
    """Unit squares in a row; square `i` begins at x = 2 i."""
    count = len(materials)
    counts = np.full(count, 4)
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], float)
    positions = (corners + np.arange(count)[:, None, None] * (2, 0, 0)).reshape(-1, 3)
    normals, uvs = np.tile((0.0, 0.0, 1.0), (4 * count, 1)), positions[:, :2]
    colours = plain_colours(4 * count)
    return Patches(
        counts,
        counts - 2,
        np.array(materials),
        np.array(lightmaps),
        fans(counts),
        positions,
        normals,
        uvs,
        uvs,
        colours,
    )


def squares_of(mesh, surface):
    triangles = mesh.triangles[surface.first_triangle :][: surface.triangle_count]
    assert surface.first_vertex <= triangles.min() <= triangles.max() < surface.first_vertex + surface.vertex_count
    return sorted(set((mesh.positions[triangles][:, 0, 0] // 2).tolist()))


def test_each_material_and_page_is_one_surface_of_its_mesh():
    meshes = build_meshes(squares([5, 3, 5, 5, 3, 3], [0, 0, 0, 1, -1, 0]), np.array([0, 0, 0, 0, 1, -1]), ["a", "b"])
    found = {
        (mesh.name, surface.material, surface.lightmap): squares_of(mesh, surface)
        for mesh in meshes.values()
        for surface in mesh.surfaces
    }
    assert found == {("a", 3, 0): [1], ("a", 5, 0): [0, 2], ("a", 5, 1): [3], ("b", 3, None): [4]}
    assert meshes[0].lightmap_uvs is not None
    assert meshes[1].lightmap_uvs is None


def test_only_a_mesh_with_blend_alpha_has_colours():
    patches = squares([0, 0], [-1, -1])
    patches.colours[5, 3] = 200
    meshes = build_meshes(patches, np.array([0, 1]), ["plain", "blended"])
    assert meshes[0].colours is None
    assert meshes[1].colours[:, 3].tolist() == [0, 200, 0, 0]


def test_chunks_are_small_and_hold_neighbours():
    count = 3 * CHUNK_TRIANGLES
    numbers = chunks(squares([0] * count, [-1] * count), np.arange(count))
    assert np.bincount(numbers).max() * 2 <= CHUNK_TRIANGLES
    assert np.count_nonzero(np.diff(numbers)) == numbers.max()

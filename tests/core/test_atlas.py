import numpy as np
import pytest

from levelport.core.atlas import LARGEST_IMAGE, PAGE_SIDE, pack_atlas


@pytest.mark.parametrize(
    ("sizes", "pages"),
    [
        ([(1, 1)], 1),
        (np.random.default_rng(0).integers(1, 40, (300, 2)), 1),
        ([(LARGEST_IMAGE, 1), (1, LARGEST_IMAGE), (3, 2)], 2),
    ],
)
def test_each_image_lies_whole_inside_a_border_of_its_own_edge(sizes, pages):
    widths, heights = np.transpose(sizes)
    texels = np.arange(1, (widths * heights).sum() + 1, dtype=np.uint32)
    atlas = pack_atlas(texels, widths, heights)
    assert len(atlas.pages) == pages
    assert all(max(page.shape) <= PAGE_SIDE for page in atlas.pages)
    for index, image in enumerate(np.split(texels, np.cumsum(widths * heights)[:-1])):
        (width, height), (x, y), page = sizes[index], atlas.corner[index], atlas.pages[atlas.page[index]]
        framed = np.pad(image.reshape(height, width), 1, "edge")
        assert np.array_equal(page[y - 1 : y + height + 1, x - 1 : x + width + 1], framed)
        (uv,) = atlas.uvs(np.array([index]), np.array([[width - 1.0, 0]]))
        assert uv * page.shape[::-1] == pytest.approx([x + width - 0.5, y + 0.5], abs=1e-3)

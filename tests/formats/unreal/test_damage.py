"""Cut and corrupted packages give a FormatError or a usable result."""

import contextlib
import tracemalloc
from functools import cache

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelport.core.errors import FormatError
from levelport.formats.unreal import Package
from support.unreal import VERSIONS, Byte, Name, PackageBuilder, Struct, box, vector
from support.unreal.reading import READERS

EXTREMES = [b"\xff\xff\xff\x7f", b"\xff" * 5, b"\x7f\xff\xff\xff\x0f", b"\x40\x80\x80\x10", b"\x81", bytes(4)]
MOST_MEMORY = 8 << 20


@cache
def sample(version):
    b = PackageBuilder(*version)
    wall = b.texture("Walls.Stone", np.arange(16).reshape(2, 2, 4))
    b.room((0, 0, 0), (64, 64, 64), wall, zones=(0,), light_map=(3, 4, bytes(8)))
    light = b.actor("Light", Location=vector(1, 2, 3), Tag=Name("Lamp"), Text="hello", Keys={200: Byte(1)}, On=True)
    b.brush(box((0, 0, 0), (8, 8, 8))[:2], "Mover", Skins=[wall], Steps=[Struct("Step", Who=light, Rate=1.0)])
    b.sound("Beep", b"RIFF....")
    b.reach_specs = [(1, light, light, 2, 3, 4, 0)]
    if not b.is_ue1:
        b.static_mesh("Mesh", np.eye(3), [(wall, [(0, 1, 2)])])
        b.mesh_instance([(1, 2, 3, 4)], [light])
        b.terrain(np.zeros((2, 2)), QuadVisibilityBitmap=[-1])
    return b.build()


def use(package, export):
    msgspec.json.encode(package.object(export))
    assert len(package.layout(export).tags) == len(package.object(export).properties)
    record = READERS[export.class_name](package, export) if export.class_name in READERS else None
    match export.class_name:
        case "Model":
            polygons = record.polygons()
            assert len(record.points[polygons.points]) == polygons.starts[-1]
            assert len(record.vectors[record.surfs[record.nodes["surf"][polygons.nodes]]["normal"]]) == len(
                polygons.nodes
            )
        case "Polys":
            assert len(record.vertices) == record.starts[len(record)]
        case "StaticMesh":
            assert all(record.positions[part.triangles].shape[1:] == (3, 3) for part in record.sections)
        case "Texture":
            assert record.image().rgba().shape[2] == 4


def count_usable(data):
    usable = 0
    with contextlib.suppress(FormatError):
        package = Package("damaged.ut2", data)
        for export in package.exports:
            with contextlib.suppress(FormatError):
                use(package, export)
                usable += 1
    return usable


@pytest.mark.parametrize("version", VERSIONS)
def test_whole_samples_are_usable_and_cut_ones_are_refused(version):
    data = sample(version)
    assert count_usable(data) == len(Package("whole.ut2", data).exports)
    for length in [*range(70), *range(70, len(data), 61), *range(len(data) - 20, len(data))]:
        with pytest.raises(FormatError, match=r"cut\.ut2"):
            Package("cut.ut2", data[:length])


@pytest.mark.parametrize("version", [VERSIONS[1], VERSIONS[-1]])
def test_every_object_cut_short(version):
    whole = Package("cut.ut2", sample(version))
    for export in whole.exports:
        refused = 0
        for size in range(1, export.size, 1 + export.size // 150):
            try:
                use(Package("cut.ut2", whole.data), msgspec.structs.replace(export, size=size))
            except FormatError:
                refused += 1
        assert refused or export.size <= 1


@settings(max_examples=250, deadline=None)
@given(
    st.sampled_from(VERSIONS),
    st.lists(
        st.tuples(st.randoms(use_true_random=True), st.sampled_from(EXTREMES) | st.binary(min_size=1, max_size=4)),
        min_size=1,
        max_size=6,
    ),
)
def test_corruption_takes_little_memory_and_raises_nothing_else(version, changes):
    data = bytearray(sample(version))
    for random, junk in changes:
        place = random.randrange(len(data) - len(junk))
        data[place : place + len(junk)] = junk
    tracemalloc.start()
    try:
        count_usable(bytes(data))
        assert tracemalloc.get_traced_memory()[1] < MOST_MEMORY
    finally:
        tracemalloc.stop()


def test_half_a_download_is_called_cut_off():
    data = sample(VERSIONS[-1])
    length = Package("whole.ut2", data).summary.imports.offset - 1
    with pytest.raises(FormatError, match=rf"cut\.ut2: the file is cut off or damaged: it ends after {length:,} bytes"):
        Package("cut.ut2", data[:length])

"""The committed example map is what its script writes, and is a sound map by srctools' reading."""

import io
import subprocess
import sys

import numpy as np
import pytest
from numpy.lib.recfunctions import structured_to_unstructured
from srctools.bsp import BSP, BSP_LUMPS
from srctools.vmt import Material
from srctools.vtf import VTF

from levelport.formats.source import lumps
from levelport.formats.source.lumps import Lump
from support.judges import REPOSITORY

EXAMPLE = REPOSITORY / "examples" / "courtyard.bsp"
STALE = "run examples/make_courtyard.py and commit its map"

# The last bit of a float can differ between machines, so these are compared by value.
WITH_FLOATS = {
    Lump.PLANES: lumps.PLANE,
    Lump.TEXDATA: lumps.TEXDATA,
    Lump.VERTICES: lumps.VECTOR,
    Lump.TEXINFO: lumps.TEXINFO,
    Lump.FACES: lumps.FACE,
    Lump.MODELS: lumps.MODEL,
    Lump.ORIGINAL_FACES: lumps.FACE,
    Lump.VERTEX_NORMALS: lumps.VECTOR,
    Lump.DISP_VERTICES: lumps.DISP_VERTEX,
}


def table(bsp, index, layout):
    return np.frombuffer(bsp.get_lump(BSP_LUMPS(index)), layout)


def values(bsp, index):
    records = table(bsp, index, WITH_FLOATS[index])
    return structured_to_unstructured(records, float) if records.dtype.names else records


def light(bsp):
    luxels = table(bsp, Lump.LIGHTING, lumps.LUXEL)
    return luxels["colour"] * 2.0 ** luxels["exponent"][:, None] / 255


def pixels(data):
    return np.asarray(VTF.read(io.BytesIO(data)).get().to_PIL(), int)


def test_the_committed_map_is_what_the_script_writes(tmp_path):
    subprocess.run([sys.executable, EXAMPLE.with_name("make_courtyard.py"), tmp_path / "fresh.bsp"], check=True)
    fresh, committed = BSP(tmp_path / "fresh.bsp"), BSP(EXAMPLE)
    for index in Lump:
        if index in WITH_FLOATS:
            np.testing.assert_allclose(values(fresh, index), values(committed, index), 1e-6, 1e-4, err_msg=STALE)
        elif index not in (Lump.LIGHTING, Lump.GAME, Lump.PAKFILE):
            assert fresh.get_lump(BSP_LUMPS(index)) == committed.get_lump(BSP_LUMPS(index)), f"{index.name}: {STALE}"

    # A ray that grazes an edge, or a pixel that lies between two values, can fall either way.
    assert np.isclose(light(fresh), light(committed), rtol=0.02, atol=0.002).mean() > 0.995, STALE
    assert fresh.pakfile.namelist() == committed.pakfile.namelist(), STALE
    for name in fresh.pakfile.namelist():
        new, old = fresh.pakfile.read(name), committed.pakfile.read(name)
        assert (pixels(new) == pixels(old)).mean() > 0.99 if name.endswith(".vtf") else new == old, f"{name}: {STALE}"


def test_the_example_is_small_and_needs_no_game():
    bsp = BSP(EXAMPLE)
    assert EXAMPLE.stat().st_size < 400_000
    names = {face.texinfo.mat for face in bsp.faces} - {"tools/toolsskybox"}
    assert len(names) > 10
    for name in names:
        material = Material.parse(bsp.pakfile.read(f"materials/{name}.vmt").decode())
        assert pixels(bsp.pakfile.read(f"materials/{material['$basetexture']}.vtf")).any()


def test_the_example_has_sun_and_shade():
    brightness = light(BSP(EXAMPLE)).max(axis=1)
    assert np.quantile(brightness, 0.9) == pytest.approx(1.25, abs=0.25)
    assert ((brightness > 0.15) & (brightness < 0.3)).mean() > 0.15

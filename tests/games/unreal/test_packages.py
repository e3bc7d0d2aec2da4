"""Finding the packages that a map needs."""

import shutil
import struct
import zipfile
import zlib

import numpy as np
import pytest

import levelport
from support.unreal import PackageBuilder, levels

MAP, MESHES, TEXTURES = "EM_ComplexMovers.unr", "EM_ComplexMovers_S.usx", "EM_ComplexMovers_T.utx"
WHITE = np.full((4, 4, 4), 255)


@pytest.fixture
def files(corpus):
    return {path.name: path.read_bytes() for path in (corpus / "unreal/complex_movers").glob("*/*")}


def uz2(data):
    chunks = [data[at : at + 32768] for at in range(0, len(data), 32768)]
    packed = map(zlib.compress, chunks)
    return b"".join(struct.pack("<II", len(z), len(chunk)) + z for z, chunk in zip(packed, chunks, strict=True))


def lay_out(root, files, paths):
    for name, path in zip((MAP, MESHES, TEXTURES), paths, strict=False):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(uz2(files[name]) if path.endswith(".uz2") else files[name])
    return root / paths[0]


def missing(level):
    return {note.subject for note in levels.notes(level, "missing-package")}


def assert_complete(level):
    assert not missing(level) & {"EM_ComplexMovers_S", "EM_ComplexMovers_T"}
    assert level.ledger["props"].converted == 8
    assert any(texture.name.startswith("EM_ComplexMovers_T.") for texture in level.textures)


LAYOUTS = {
    "as installed": (f"Maps/{MAP}", f"StaticMeshes/{MESHES}", f"Textures/{TEXTURES}"),
    "one folder": (MAP, MESHES, TEXTURES),
    "other case": (f"MAPS/{MAP}", f"staticmeshes/{MESHES.upper()}", f"TEXTURES/{TEXTURES.lower()}"),
    "compressed": (f"{MAP}.uz2", f"{MESHES}.uz2", f"{TEXTURES}.uz2"),
}


@pytest.mark.parametrize("paths", LAYOUTS.values(), ids=LAYOUTS)
def test_packages_are_found_in_folders_and_in_archives(tmp_path, files, paths):
    assert_complete(levelport.load(lay_out(tmp_path / "download", files, paths)))
    assert_complete(levelport.load(tmp_path / "download"))
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
        for path in paths:
            archive.write(tmp_path / "download" / path, f"My Pack/{path}")
    shutil.rmtree(tmp_path / "download")
    assert_complete(levelport.load(tmp_path / "pack.zip"))


@pytest.mark.parametrize("given", ["game", "game/System"])
def test_packages_are_found_in_a_game_and_are_named_without_it(tmp_path, files, given):
    path = lay_out(tmp_path, files, (f"a/b/{MAP}", f"game/StaticMeshes/{MESHES}", f"game/Textures/{TEXTURES}"))
    (tmp_path / "game/System").mkdir()
    assert_complete(levelport.load(path, game_dirs=[tmp_path / given]))
    bare = levelport.load(path)
    assert missing(bare) >= {"EM_ComplexMovers_S", "EM_ComplexMovers_T"}
    assert bare.ledger["props"].failed == {"its mesh's package is missing": 8}
    assert any("of class StaticMesh" in note.message for note in levels.notes(bare, "missing-package"))


def test_a_damaged_package_is_named_and_a_sound_copy_is_used(tmp_path, files):
    path = lay_out(tmp_path, files, (f"a/b/{MAP}", f"game/StaticMeshes/{MESHES}", f"game/Textures/{TEXTURES}"))
    path.with_name(MESHES).write_bytes(files[MESHES][:1000])
    level = levelport.load(path, game_dirs=[tmp_path / "game"])
    assert_complete(level)
    assert [note.subject for note in levels.notes(level, "bad-package")] == ["EM_ComplexMovers_S"]


def test_a_mesh_is_not_confused_with_the_texture_of_its_name(load):
    textures, meshes, b = PackageBuilder(), PackageBuilder(), PackageBuilder()
    textures.texture("Crate", WHITE)
    meshes.cube_mesh("Crate", material=meshes.imported("Texture", "Props.Crate"))
    b.actor("StaticMeshActor", StaticMesh=b.imported("StaticMesh", "Props.Crate"))
    level = load(b, Props_utx=textures, Props_usx=meshes)
    assert level.ledger["props"].converted == 1
    assert [texture.name for texture in level.textures] == ["Props.Crate"]


def test_an_object_is_found_in_another_group_and_missed_when_it_is_gone(load):
    meshes, b = PackageBuilder(), PackageBuilder()
    meshes.cube_mesh("New.Crate")
    for path in "Props.Old.Crate", "Props.Old.Barrel":
        b.actor("StaticMeshActor", StaticMesh=b.imported("StaticMesh", path))
    level = load(b, Props_usx=meshes)
    assert level.ledger["props"].converted == 1
    (note,) = levels.notes(level, "missing-package")
    assert "was found, but lacks 1 object" in note.message
    assert "Old.Barrel" in note.message


def test_the_skins_of_a_missing_mesh_are_reported_too(load):
    b = PackageBuilder()
    skin = b.imported("Texture", "Paints.Red")
    b.actor("StaticMeshActor", StaticMesh=b.imported("StaticMesh", "Props.Crate"), Skins=[skin])
    assert missing(load(b)) == {"Props", "Paints"}


def test_text_finds_packages_too(load):
    meshes = PackageBuilder()
    meshes.cube_mesh("Group.Crate")
    text = "Begin Actor Class=StaticMeshActor Name=A\nStaticMesh=StaticMesh'props.crate'\nEnd Actor\n"
    assert load(text, Props_usx=meshes).ledger["props"].converted == 1


def test_a_package_name_is_never_a_path(load, tmp_path):
    meshes, b = PackageBuilder(), PackageBuilder()
    meshes.cube_mesh("Crate")
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret/Props.usx").write_bytes(meshes.build())
    b.actor("StaticMeshActor", StaticMesh=b.imported("StaticMesh", "secret/Props.Crate"))
    assert not load(b).meshes

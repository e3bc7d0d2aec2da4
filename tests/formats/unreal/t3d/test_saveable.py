import re

import numpy as np
import pytest

from levelport.core.errors import LevelportError
from levelport.formats.unreal import Package
from levelport.formats.unreal.actors import read_actors
from levelport.formats.unreal.schema import builtin_schema
from levelport.formats.unreal.t3d import OMISSIONS, T3dOptions, export_t3d, read_t3d
from support.unreal import Name, PackageBuilder, Struct, box, vector
from support.unreal.reading import opened, real_maps

SCHEMA = builtin_schema(2)
PRIVATE = 0x70000
RF_PUBLIC = 4


@pytest.fixture
def yard():
    b = PackageBuilder()
    level = b.level_info
    placed = {"Level": level, "Region": Struct("PointRegion", Zone=level, iLeaf=3)}
    b.set(level, Screenshot=b.add("Texture", "Shot"), Summary=b.add("LevelSummary", "LevelSummary"))
    lift = b.actor("Mover", "Lift", StaticMesh=b.cube_mesh("Parts.Plate"), StaticMeshInstance=b.mesh_instance([]))
    gone = b.actor("Light", "Gone", listed=False)
    spec = b.add("ReachSpec", "Spec")
    b.actor("LiftCenter", "Centre", MyLift=lift, PathList=[spec], Touching=[gone, lift], bSelected=True, **placed)
    b.brush(box((0, 0, 0), (8, 8, 8), b.add("Texture", "Secret", flags=PRIVATE))[:1], name="Wall")
    for name in "Smoke", "Steam":
        emitter = b.actor("Emitter", name, Location=vector(x=1), Tag=Name(name), **placed)
        b.set(emitter, Emitters=[b.add("SpriteEmitter", "Puff", outer=emitter)])
    b.actor("Camera")
    return opened(b, schema=SCHEMA)


def references(text):
    return re.findall(r"=\w+'([^']*)'", text.decode("latin-1"))


def test_what_is_written_along_moves_into_the_new_map_and_assets_stay(yard):
    export = export_t3d(yard, "DM-Yard", SCHEMA, T3dOptions(saveable=True))
    own = {"Brush", "Model0", "LevelInfo0", "Lift", "Puff", "Puff_1"}
    assert set(references(export.text)) == {"DM-Yard.Parts.Plate", *(f"MyLevel.{name}" for name in own)}
    assert b"Begin Object Class=SpriteEmitter Name=Puff_1\r\n" in export.text
    assert b"Region" not in export.text
    assert b"Secret" not in export.text


def test_the_manifest_says_what_becomes_of_each_dropped_reference(yard):
    export = export_t3d(yard, "DM-Yard", SCHEMA, T3dOptions(saveable=True))
    manifest = OMISSIONS.decode(export.omissions, "omissions.json")
    assert [(item.actor, item.property, item.object, item.disposition, item.step) for item in manifest.omissions] == [
        ("LevelInfo0", "Screenshot", "Shot", "by-hand", None),
        ("LevelInfo0", "Summary", "LevelSummary", "by-hand", None),
        ("Lift", "StaticMeshInstance", "StaticMeshInstance0", "rebuilt", "Build Geometry"),
        ("Centre", "PathList(0)", "Spec", "rebuilt", "Build Paths"),
        ("Centre", "Touching(0)", "Gone", "rebuilt", "Build Geometry"),
        ("Centre", "Region", "LevelInfo0", "rebuilt", "Build Geometry"),
        ("Wall", "Polygon(0).Texture", "Secret", "by-hand", None),
        ("Smoke", "Region", "LevelInfo0", "rebuilt", "Build Geometry"),
        ("Steam", "Region", "LevelInfo0", "rebuilt", "Build Geometry"),
    ]
    assert manifest.borrowed == ("DM-Yard.Parts.Plate",)
    assert "To be placed by hand (3)\n  LevelInfo0.Screenshot: Texture Shot\n" in export.omissions_log.decode()


def test_a_clean_subset_refers_to_nothing_outside_itself(yard):
    export = export_t3d(yard, "DM-Yard", SCHEMA, T3dOptions(classes=("liftcenter", "Weapon"), clean=True))
    assert export.text.decode().splitlines()[1:3] == ["Begin Actor Class=LiftCenter Name=Centre", "End Actor"]
    entities = export.ledger["entities"]
    assert (entities.read, entities.converted, entities.omitted) == (
        8,
        1,
        {"class not asked for": 6, "editor camera": 1},
    )
    assert ("t3d-no-such-class", "Weapon") in [(note.code, note.subject) for note in export.ledger.notes]
    assert export.omissions is None


@pytest.mark.parametrize(("name", "warns"), [("DM-Yard (1)", True), ("DM-Yard.old", True), ("DM-Yard][", False)])
def test_a_file_name_that_no_package_can_have_is_noted(yard, name, warns):
    notes = export_t3d(yard, name, SCHEMA, T3dOptions(saveable=True)).ledger.notes
    assert ["rename the map's file" in note.message for note in notes if note.code == "t3d-needs-source"] == [warns]


def test_a_class_does_not_bring_its_subclasses(yard):
    with pytest.raises(LevelportError, match="no actor of the class NavigationPoint"):
        export_t3d(yard, "DM-Yard", SCHEMA, T3dOptions(classes=("NavigationPoint",)))


def test_a_brush_whose_model_is_unreadable_keeps_an_empty_one():
    b = PackageBuilder()
    b.actor("Brush", Brush=b.add("Model", "Cut", native=b"\1"))
    export = export_t3d(opened(b), "DM-Yard", SCHEMA, T3dOptions(saveable=True))
    assert b"Begin Brush Name=Cut\r\n" in export.text
    assert export.ledger["brushes"].failed == {"unreadable": 1}
    assert export.ledger["brushes"].balanced


def test_text_is_made_saveable_as_its_map_is(yard):
    text = read_t3d("a.t3d", export_t3d(yard, "DM-Yard", SCHEMA).text, SCHEMA)
    from_text, from_map = (export_t3d(it, "DM-Yard", SCHEMA, T3dOptions(saveable=True)).text for it in (text, yard))
    assert references(from_text) == references(from_map)


@pytest.mark.parametrize("path", real_maps())
def test_real_maps_read_back_and_refer_to_nothing_private(path):
    data = path.read_bytes()
    schema = builtin_schema(Package(path.name, data).dialect.engine)
    package = Package(path.name, data, schema)
    export = export_t3d(package, "Source", schema, T3dOptions(saveable=True))
    assert all(tally.balanced and not tally.failed for tally in export.ledger.tallies.values())
    assert "t3d-unknown-value" not in [note.code for note in export.ledger.notes]
    check_references(export.text.decode("utf-16" if export.text[0] == 0xFF else "latin-1"), package)

    before = [actor for actor in read_actors(package, schema).actors if actor.object.class_name != "Camera"]
    after = read_t3d("back.t3d", export.text, schema).actors
    assert [actor.object.identity for actor in after] == [actor.object.identity for actor in before]
    for old, new in zip(before, after, strict=True):
        for old_part, new_part in zip(parts_of(old), parts_of(new), strict=True):
            check_values(old_part, new_part, schema)
        assert (old.polys is None) == (new.polys is None)
        if old.polys is not None:
            check_polygons(old.polys, new.polys)


def check_references(text, package):
    """By the text and the export table alone."""
    defined = re.findall(r"(?m)^ *Begin (?:Actor|Object|Brush) .*?Name=(\S+)", text.replace("\r", ""))
    names = {name.lower() for name in defined}
    assert len(names) == len(defined)
    public = {}
    for export in package.exports:
        parts, outer = [export.name], export.outer
        while outer > 0:
            parts.insert(0, package.exports[outer - 1].name)
            outer = package.exports[outer - 1].outer
        if export.flags & RF_PUBLIC:
            public[".".join(parts).lower()] = export.class_name
    imported = {item.name.lower() for item in package.imports if not item.outer}
    for quoted, bare in re.findall(r"[=(,]\w+'([^']*)'|Begin Polygon.* Texture=(\S+)", re.sub(r'".*"', "", text)):
        home, _, rest = (quoted or bare).lower().partition(".")
        if home == "mylevel":
            assert rest in names
        elif home == "source":
            assert public[rest] not in ("ReachSpec", "LevelSummary", "Model")
        else:
            assert home in imported


def parts_of(actor):
    return [actor.object, *sorted(actor.sub_objects, key=lambda item: (item.class_name, item.name.partition("_")[0]))]


def check_values(old, new, schema):
    """Every plain value and vector comes back, from the text or from the class's defaults."""
    defaults = schema.defaults(old.class_name)
    for item in old.properties:
        if item.index or item.name.lower() in ("savedpos", "paths", "upstreampaths", "prunedpaths"):
            continue
        if item.kind in ("bool", "byte", "int", "float"):
            found = new.elements(item.name).get(0, defaults.get(item.name) or 0)
            assert found == pytest.approx(item.value, abs=1e-6, nan_ok=True), item
        elif item.kind == "struct" and item.value.name == "Vector":
            assert new.vector(item.name, defaults.vector(item.name)) == pytest.approx(old.vector(item.name), abs=1e-6)


def check_polygons(old, new):
    assert (new.starts.tolist(), new.items) == (old.starts.tolist(), old.items)
    np.testing.assert_allclose(new.vertices, old.vertices, rtol=0, atol=1e-6)
    for field in "origin", "normal", "texture_u", "texture_v", "flags", "link", "pan":
        np.testing.assert_allclose(new.polygons[field], old.polygons[field], rtol=0, atol=1e-6)
    assert [item and item.full_path() for item in new.materials] == [
        item and item.full_path("Source") for item in old.materials
    ]

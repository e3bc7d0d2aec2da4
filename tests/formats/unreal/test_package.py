import struct

import pytest

from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.formats.unreal import Package, Reference, is_package
from levelport.formats.unreal.level import read_level
from support.unreal import VERSIONS, PackageBuilder, Raw, Ref, vector
from support.unreal.reading import opened

SIGNATURE = b"\xc1\x83\x2a\x9e"


@pytest.mark.parametrize("version", [*VERSIONS, (61, 0), (64, 0), (68, 0), (129, 29)])
def test_tables_and_paths(version):
    b = PackageBuilder(*version, names=("First", "Second", "None"))
    wall = b.imported("Texture", "Castle.Walls.Stone")
    shader = b.add("Shader", "Outside.Wet.Stone", Diffuse=wall)
    package = opened(b)
    assert (package.version, package.licensee) == version
    assert [(e.class_name, e.name) for e in package.exports] == [
        ("Package", "Outside"),
        ("Package", "Wet"),
        ("Shader", "Stone"),
    ]
    assert package.reference(shader).full_path("myLevel") == "myLevel.Outside.Wet.Stone"
    assert package.reference(0) is None
    diffuse = package.object(package.entry(shader)).reference("diffuse")
    assert (diffuse.class_name, diffuse.package, diffuse.path, diffuse.name) == (
        "Texture",
        "Castle",
        "Walls.Stone",
        "Stone",
    )
    assert package.resolve(diffuse) is None
    assert package.tables.exports_end == len(package.data)


@pytest.mark.parametrize("wrap", [bytes, bytearray, memoryview])
def test_killing_floor_signature_in_any_buffer(wrap):
    b = PackageBuilder(signature=0x9E2A83C2)
    b.actor("Light", LightRadius=8.0)
    package = Package("KF-Test.rom", wrap(b.build()))
    assert package.object(read_level(package).actors[2]).number("LightRadius") == 8


def test_find_ignores_case_and_minds_group_and_class():
    b = PackageBuilder()
    refs = b.add("Shader", "A.Rock"), b.add("Combiner", "A.Rock"), b.add("Shader", "B.Rock")
    package = opened(b)
    found = package.find("a.ROCK"), package.find("A.rock", "COMBINER"), package.find("b.rock", "shader")
    assert tuple(export.number for export in found) == refs
    assert package.find("Rock") is package.find("B.Rock", "Combiner") is None
    assert tuple(export.number for export in package.named("rock")) == refs


def test_resolve_tells_namesakes_apart_and_takes_references_from_text():
    b = PackageBuilder()
    first, second = b.add("Light", "Twin"), b.add("Light", "Twin")
    package = opened(b)
    assert package.resolve(package.reference(second)).number == second
    assert package.resolve(Reference("light", "", "twin")).number == first


def test_a_cycle_of_outers_costs_those_objects_alone():
    b = PackageBuilder()
    ring = b.add("Shader", "Ring", outer=2)
    b.add("Shader", "Other", outer=ring)
    user = b.add("Shader", "User", Diffuse=ring, Detail=Ref(99), DetailScale=2.0)
    package = opened(b)
    with pytest.raises(FormatError, match=r"Shader Ring.*cycle"):
        package.object(package.entry(ring))
    assert package.find("Other.Ring") is None
    assert [item.kind for item in package.object(package.entry(user)).properties] == ["unknown", "unknown", "float"]


def test_one_unreadable_object_names_itself_and_spares_the_rest():
    b = PackageBuilder()
    bad, good = b.add("Light", "Bad", Data=Raw(15, b"MARKER")), b.add("Light", "Good", Count=3)
    package = Package("test.ut2", b.build().replace(b"\x06MARKER", b"\xf0MARKER"))
    with pytest.raises(FormatError, match=r"test\.ut2: Light Bad, offset 0x0: a property of 240 bytes"):
        package.object(package.entry(bad))
    assert package.object(package.entry(good)).integer("Count") == 3


def test_the_layout_is_enough_to_patch_a_value():
    b = PackageBuilder()
    light = b.actor("Light", bHidden=True, Location=vector(1, 2, 3), native=b"own")
    package = opened(b)
    export = package.entry(light)
    layout = package.layout(export)
    assert (layout.frame.node, layout.frame.code_offset) == (export.class_number, -1)
    assert (layout.tags[0].offset, layout.tags[0].end) == (layout.properties_offset, layout.tags[1].offset)
    assert package.data[layout.native_offset : export.offset + export.size] == b"own"
    data = bytearray(package.data)
    data[layout.tags[1].value_offset : layout.tags[1].end] = struct.pack("<3f", 7, 8, 9)
    assert Package("patched", data).object(export).vector("Location") == (7, 8, 9)


@pytest.mark.parametrize(
    ("head", "words"),
    [
        (SIGNATURE + struct.pack("<HH", 868, 0), r"Unreal Engine 3.*version 868"),
        (SIGNATURE[::-1] + struct.pack(">HH", 3, 512), r"Unreal Engine 3.*console.*version 512, licensee 3"),
        (SIGNATURE + struct.pack("<i", -7), r"Unreal Engine 4.*version -7"),
        (SIGNATURE + struct.pack("<i", -8), r"Unreal Engine 5.*version -8"),
        (SIGNATURE + struct.pack("<HH", 40, 0), r"version 40"),
        ("Lineage2Ver111".encode("utf-16-le"), r"Lineage II.*111"),
        (SIGNATURE + struct.pack("<HH", 141, 56), r"variant of an Unreal Engine 2 package \(version 141, licensee 56"),
    ],
)
def test_other_engines_are_recognised_and_refused(head, words):
    data = head + b"\x7f" * 100
    assert is_package(data)
    with pytest.raises(UnsupportedFormatError, match=f"other.upk: .*{words}"):
        Package("other.upk", data)


def test_a_variant_is_read_as_far_as_it_parses():
    b = PackageBuilder(130, 27)
    b.add("Level", "myLevel", native=b"\xff" * 40)
    package = opened(b)
    with pytest.raises(UnsupportedFormatError, match=r"Level myLevel.*version 130, licensee 27"):
        read_level(package)


@pytest.mark.parametrize("data", [b"", b"\xc1\x83", b"VBSP" + bytes(100)])
def test_other_files_are_not_packages(data):
    assert not is_package(data)
    with pytest.raises(FormatError, match="not an Unreal package"):
        Package("file", data)


@pytest.mark.parametrize(("place", "table"), [(12, "name"), (20, "export"), (28, "import")])
@pytest.mark.parametrize("count", [-1, 2**31 - 1])
def test_impossible_counts_are_damage(place, table, count):
    data = bytearray(PackageBuilder().build())
    struct.pack_into("<i", data, place, count)
    with pytest.raises(FormatError, match=f"{table} table") as caught:
        Package("test.ut2", data)
    assert type(caught.value) is FormatError


def test_many_exports_cannot_share_the_same_bytes():
    b = PackageBuilder()
    b.add("Light", native=bytes(5000))
    data = bytearray(b.build())
    data += data[Package("test.ut2", bytes(data)).exports[0].entry_offset :] * 49
    struct.pack_into("<i", data, 20, 50)
    with pytest.raises(FormatError, match="the objects claim"):
        Package("test.ut2", data)

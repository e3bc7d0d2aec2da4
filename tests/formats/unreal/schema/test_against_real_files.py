"""The game's compiler and editor wrote these files, so they judge the parser and the built-in tables."""

import re

import pytest

from levelport.core.text import decode_document
from levelport.formats.unreal import Array, Kind, Package, StructValue, is_package
from levelport.formats.unreal.native import NativeReader
from levelport.formats.unreal.schema import Schema, builtin_schema
from levelport.formats.unreal.schema.compiled import CompiledClasses
from levelport.formats.unreal.schema.reading import ScriptFiles
from levelport.formats.unreal.schema.table import encode_table
from levelport.formats.unreal.text_values import parse_property

COMPILED_KINDS = {"Str": Kind.STRING, "Class": Kind.OBJECT, "Pointer": Kind.UNKNOWN}


def learn(path):
    files = ScriptFiles([path])
    base = builtin_schema(files.engine())
    table = files.table(files.engine(), base)
    assert not files.problems
    return Schema.from_document(encode_table(table), "table").over(base)


def disagreements(schema, owner, properties):
    for item in properties:
        field = schema.field(owner, item.name)
        kind, values = (
            (item.value.kind, item.value.items) if isinstance(item.value, Array) else (item.kind, [item.value])
        )
        if field is None or kind is not field.kind or (item.index >= field.count and not field.is_dynamic_array):
            yield item.name
            continue
        for value in values:
            if isinstance(value, StructValue):
                yield from disagreements(schema, field.type_name, value.properties)
            elif kind is Kind.BYTE and field.type_name and value >= len(schema.enum_labels(field.type_name)):
                yield item.name


@pytest.mark.parametrize("name", ["TestUC1.u", "TestUC2.u", "JBAddonJailCard.uax"])
def test_declarations_are_what_the_compiler_made_of_them(corpus, name):
    path = corpus / "unreal/packages" / name
    schema, package = learn(path), Package(name, path.read_bytes())
    checked = 0
    for export in package.exports:
        compiled = export.class_name.removesuffix("Property")
        if compiled in (export.class_name, "Delegate"):
            continue
        owner = package.entry(export.outer)
        if owner.class_name in ("Class", "Struct"):
            field, reader = schema.field(owner.name, export.name), NativeReader(package, export)
            reader.index(), reader.index()  # the super field and the next one
            count, _, category = reader.int32(), reader.int32(), reader.name()
            assert (field.count, field.category or "None") == (count, category)
            assert field.is_dynamic_array == (compiled == "Array")
            assert field.is_dynamic_array or field.kind is (COMPILED_KINDS.get(compiled) or Kind(compiled.lower()))
            checked += 1
    assert checked > 10


@pytest.mark.parametrize("name", ["TestUC1", "TestUC2"])
def test_compiled_defaults(corpus, name):
    defaults = learn(corpus / f"unreal/packages/{name}.u").defaults("DefaultProperties")
    assert (defaults.integer("Int"), defaults.text("NameProperty"), defaults.vector("Vector")) == (
        1000,
        "Name",
        (1, 2, 3),
    )
    assert (defaults.elements("IntFixedArray"), defaults.get("BoolFalse")) == ({0: 1, 1: 2}, False)
    assert defaults.struct("Color").integer("R") == 80
    assert str(defaults.reference("MetaClass")) == f"Class'{name}.DefaultProperties'"


def test_compiled_defaults_survive_as_text(corpus):
    path = corpus / "unreal/packages/TestUC2.u"
    schema = learn(path)
    classes = CompiledClasses(Package(path.name, path.read_bytes()), "", schema)
    (export,) = (export for export in classes.exports if export.name == "DefaultProperties")
    stored = [item for item in classes.defaults(export) if item.kind is not Kind.UNKNOWN]
    assert len(stored) > 20
    assert [parse_property(line, export.name, schema) for line in classes.default_lines(export)] == stored


def test_maps_agree_with_the_tables(corpus):
    """Other releases and games differ in a few fields; those of UT99 and UT2004 must not."""
    checked, killing_floor = 0, set()
    for path in (corpus / "unreal/maps").iterdir():
        data = path.read_bytes()
        if not is_package(data) or (version := Package(path.name, data).version) not in (69, 128):
            continue
        schema = builtin_schema(1 if version == 69 else 2)
        package = Package(path.name, data, schema)
        for export in filter(lambda export: schema.knows(export.class_name), package.exports):
            properties = package.object(export).properties
            faults = set(disagreements(schema, export.class_name, properties))
            if path.suffix == ".rom":
                killing_floor |= {name for name in faults if schema.field(export.class_name, name)}
                continue
            order = [field.name.lower() for field in schema.fields(export.class_name)]
            places = [order.index(item.name.lower()) for item in properties]
            assert (faults, places) == (set(), sorted(places)), (path.name, export.name)
            checked += len(properties)
    assert not killing_floor
    assert checked > 10_000


@pytest.mark.parametrize(
    ("name", "engine"),
    [
        ("test_map", 1),
        ("UT99-Mover", 1),
        ("DM-UT99-MoverTest", 1),
        ("UT2004-WhiteLight", 2),
        ("UT2004-Light-Default", 2),
    ],
)
def test_the_editors_text_agrees_with_the_tables(corpus, name, engine):
    schema, text = builtin_schema(engine), decode_document((corpus / f"unreal/t3d/{name}.t3d").read_bytes())
    actors = re.findall(r"Begin Actor Class=(\w+)(.*?)End Actor", text, re.DOTALL)
    assert actors
    for owner, body in actors:
        properties = [item for line in body.split("\n")[1:] if (item := parse_property(line, owner, schema))]
        assert schema.knows(owner)
        assert properties
        assert not list(disagreements(schema, owner, properties))


def test_damage_to_a_script_package_is_only_ever_a_problem(corpus, tmp_path):
    data = (corpus / "unreal/packages/TestUC2.u").read_bytes()
    path, problems = tmp_path / "Damaged.u", 0
    for offset in range(0, len(data), 211):
        path.write_bytes(data[:offset] + b"\xff\x7f\x01" + data[offset + 3 :])
        files = ScriptFiles([path])
        table = files.table(2, Schema(2))
        schema = Schema.from_document(encode_table(table), "table")
        assert all(schema.defaults(name).class_name == name for name in table.classes)
        assert all("Damaged.u" in problem for problem in files.problems)
        problems += len(files.problems)
    assert problems

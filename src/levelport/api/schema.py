"""Teaching levelport the classes of an Unreal game or mod."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from levelport.api.options import PathLike
from levelport.assets.schemas import find_schema, remembered_path, schemas_folder, script_packages
from levelport.core.documents import DocumentFormat
from levelport.core.errors import LevelportError
from levelport.core.files import explaining, write_file
from levelport.formats.unreal.schema import Schema, builtin_schema
from levelport.formats.unreal.schema.reading import Engine, ScriptFiles
from levelport.formats.unreal.schema.table import encode_table
from levelport.formats.unreal.values import Kind, Property


class TableSummary(Struct):
    engine: int
    path: str | None
    """None for a built-in table."""
    classes: int
    structs: int
    enums: int


class SchemaReport(Struct):
    """The result of `levelport schema`."""

    tables: list[TableSummary]
    problems: list[str] = []
    """The files, classes and declarations that were left out."""
    removed: list[str] = []


class FieldDescription(Struct):
    name: str
    declared_by: str
    kind: Kind
    type_name: str
    count: int
    is_dynamic_array: bool
    category: str
    modifiers: tuple[str, ...]
    labels: tuple[str, ...]


class ClassDescription(Struct):
    """The result of `levelport schema --class`."""

    name: str
    engine: int
    package: str
    parents: list[str]
    fields: list[FieldDescription]
    defaults: tuple[Property, ...]


SCHEMA_REPORT = DocumentFormat("levelport-schema", 1, SchemaReport)
CLASS_DESCRIPTION = DocumentFormat("levelport-class", 1, ClassDescription)


def build_schema(
    sources: Sequence[PathLike], *, engine: Engine | None = None, output: PathLike | None = None
) -> SchemaReport:
    """Read the classes in game folders, script packages and `.uc` files, and remember them for later conversions.

    They replace what was remembered for their engine. With `output`, they go to that file instead.

    >>> build_schema(["C:/UT2004"]).tables[0].classes
    """
    files = ScriptFiles([path for source in sources for path in _script_files(Path(source))])
    engine = engine or files.engine()
    table = files.table(engine, builtin_schema(engine))
    if not table.classes:
        raise LevelportError(files.problems[0] if files.problems else f"{', '.join(map(str, sources))}: no classes")
    path = remembered_path(engine) if output is None else Path(output)
    write_file(path, encode_table(table))
    summary = TableSummary(engine, str(path), len(table.classes), len(table.structs), len(table.enums))
    return SchemaReport([summary], files.problems)


def list_schemas() -> SchemaReport:
    """The built-in tables and the remembered ones. One that conversions pass over is among the problems."""
    report = SchemaReport([])
    for engine in (1, 2):
        report.tables.append(_summary(builtin_schema(engine), None))
        path = remembered_path(engine)
        if path.exists():
            try:
                with explaining("read it", path):
                    report.tables.append(_summary(Schema.from_document(path.read_bytes(), str(path)), str(path)))
            except LevelportError as error:
                report.problems.append(str(error))
    return report


def forget_schemas() -> SchemaReport:
    """Delete the remembered tables, and those that were made for game folders."""
    paths = sorted(schemas_folder().glob("*.json"))
    for path in paths:
        with explaining("delete it", path):
            path.unlink()
    return SchemaReport([], removed=[str(path) for path in paths])


def describe_class(name: str, *, engine: Engine | None = None, game_dirs: Sequence[PathLike] = ()) -> ClassDescription:
    """What a conversion knows of a class. Without `engine`, Unreal Engine 2 is asked first."""
    folders = [Path(folder) for folder in game_dirs]
    for folder in folders:
        if not script_packages(folder):
            raise LevelportError(f"{folder}: there are no .u files in it or in its System folder")
    for schema in (find_schema(number, folders) for number in ([engine] if engine else [2, 1])):
        if entry := schema.class_entry(name):
            own_name, *parents = map(schema.spelling, schema.ancestors(name))
            fields = _fields(schema, [own_name, *parents])
            defaults = schema.defaults(name).properties
            return ClassDescription(own_name, schema.engine, entry.package, parents, fields, defaults)
    raise LevelportError(f"the class {name} is not known; run levelport schema on the game or mod that declares it")


def _fields(schema: Schema, lineage: list[str]) -> list[FieldDescription]:
    return [
        FieldDescription(
            field.name,
            owner,
            field.kind,
            field.type_name,
            field.count,
            field.is_dynamic_array,
            field.category,
            field.modifiers,
            schema.enum_labels(field.type_name) if field.kind is Kind.BYTE else (),
        )
        for owner in lineage
        if (entry := schema.class_entry(owner))
        for field in entry.fields
    ]


def _summary(schema: Schema, path: str | None) -> TableSummary:
    (layer,) = schema.layers
    return TableSummary(schema.engine, path, len(layer.classes.names), len(layer.structs.names), len(layer.enums.names))


def _script_files(source: Path) -> list[Path]:
    with explaining("read it", source):
        source.stat()
        if not source.is_dir():
            return [source]
        found = script_packages(source) or sorted(source.rglob("*.[uU][cC]"))
    if not found:
        raise LevelportError(
            f"{source}: there are no .u files in it or in its System folder, and no .uc files below it"
        )
    return found

"""Write a built-in class table from a game's `.uc` files, which lie in one folder for each package.

    python scripts/write_class_table.py 1 UT99
    python scripts/write_class_table.py 2 UT2004 --relative KillingFloor

A table keeps only the classes that a map can hold or name, and of those only names, types and values.
"""

import argparse
import re
import sys
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from levelport.core.files import write_file
from levelport.formats.unreal.schema import Schema
from levelport.formats.unreal.schema.building import ClassSource, build_table
from levelport.formats.unreal.schema.reading import ScriptFiles
from levelport.formats.unreal.schema.table import ClassEntry, ClassTable, StructEntry, encode_table
from levelport.formats.unreal.script import parse_script
from levelport.formats.unreal.values import Kind

TABLES = Path(__file__).resolve().parents[1] / "src/levelport/formats/unreal/schema/tables"

# Menus, networking and what exists only while a game runs, with their subclasses.
NEVER_IN_MAPS = """
    AccessControl AdminBase AIController BroadcastHandler BrushBuilder CacheManager Canvas Commandlet Console DamageType
    GameInfo GameProfile GameRules GameStats Gib GUI HUD Interaction Interactions InternetInfo InventoryAttachment
    LocalMessage Menu Mutator Player ReplicationInfo ScoreBoard Subsystem UnrealPlayer UWindowBase Vignette VoicePack
    WeaponFire WebApplication WebRequest WebResponse xAdminBase
"""
# Of a related game, only what it adds of these kinds is kept.
RELATIVES_KINDS = """
    Brush Decoration Emitter KFAmmoPickup KFLevelRules Keypoint Light Mover NavigationPoint ScriptedAction
    StaticMeshActor Triggers xPickUpBase ZoneInfo
"""
MOST_WORDS = 2  # a longer text is prose, not a name
QUOTED = re.compile(r'".*?"(?=[,)]|$)')

# Native code declares these classes, so no script does. By parent; the second set is Unreal Engine 2's alone.
NATIVE = {
    "Object": "Class Font Level Package Polys Primitive Sound TextBuffer",
    "Primitive": "Mesh Model",
    "Mesh": "LodMesh",
    "LodMesh": "SkeletalMesh",
}
NATIVE_IN_2 = {
    "Object": "KMeshProps MeshAnimation StaticMeshInstance TerrainSector",
    "Primitive": "ConvexVolume",
    "LodMesh": "VertMesh",
}
# A package stores only what differs from a default, so the values that meshes store give these away.
STATIC_MESH = """
class StaticMesh extends Primitive;
struct StaticMeshMaterial { var() bool EnableCollision; var() Material Material; };
var() array<StaticMeshMaterial> Materials;
var() bool UseVertexColor, UseSimpleKarmaCollision, UseSimpleBoxCollision, UseSimpleLineCollision;
defaultproperties {
    UseSimpleBoxCollision=True
    UseSimpleKarmaCollision=True
}
"""


def native_classes(engine: int) -> list[ClassSource]:
    families = [*NATIVE.items(), *(NATIVE_IN_2.items() if engine == 2 else ())]
    texts = [f"class {name} extends {parent};" for parent, names in families for name in names.split()]
    if engine == 2:
        texts.append(STATIC_MESH)
    scripts = [parse_script(text, "native") for text in texts]
    core = ("Class", "Package", "TextBuffer")
    return [ClassSource("native", "Core" if script.name in core else "Engine", script) for script in scripts]


def read_folder(folder: Path) -> list[ClassSource]:
    files = ScriptFiles(sorted(folder.rglob("*.uc"), key=lambda path: path.as_posix().lower()))
    sys.stderr.writelines(f"{problem}\n" for problem in files.problems)
    return files.sources


def without_prose(line: str) -> str:
    name, _, value = line.partition("=")
    if value.startswith('"'):
        return f'{name}=""' if len(value.split()) > MOST_WORDS else line
    return QUOTED.sub(lambda quoted: '""' if len(quoted[0].split()) > MOST_WORDS else quoted[0], line)


def table_for_maps(engine: Literal[1, 2], stock: list[ClassSource], relatives: list[ClassSource]) -> ClassTable:
    stock = stock + native_classes(engine)
    stock_names = {source.script.name.lower() for source in stock}
    relatives = [source for source in relatives if source.script.name.lower() not in stock_names]
    table, problems = build_table(stock + relatives, engine, Schema(engine))
    sys.stderr.writelines(f"{problem}\n" for problem in problems)
    schema = Schema.from_document(encode_table(table), "the whole table")
    never, kinds = set(NEVER_IN_MAPS.lower().split()), set(RELATIVES_KINDS.lower().split())
    kept: set[str] = set()
    for name in table.classes:
        lineage = schema.ancestors(name)
        if lineage[0] in stock_names:
            is_kept = never.isdisjoint(lineage)
        else:  # an effect that ends by itself is spawned, not placed
            is_kept = not kinds.isdisjoint(lineage) and not schema.defaults(name).flag("AutoDestroy")
        if is_kept:
            kept.update(lineage)
    classes = {
        name: replace(entry, defaults=tuple(map(without_prose, entry.defaults or ())))
        for name, entry in table.classes.items()
        if name.lower() in kept
    }
    return with_their_types(table, classes)


def with_their_types(table: ClassTable, classes: dict[str, ClassEntry]) -> ClassTable:
    used: set[str] = set()
    waiting: list[ClassEntry | StructEntry] = list(classes.values())
    while waiting:
        entry = waiting.pop()
        names = {entry.parent, *(field.type_name for field in entry.fields if field.kind is not Kind.OBJECT)} - used
        used |= names
        waiting += [table.structs[name] for name in names if name in table.structs]
    structs = {name: entry for name, entry in table.structs.items() if name in used or entry.owner in classes}
    enums = {name: entry for name, entry in table.enums.items() if name in used or entry.owner in classes}
    return ClassTable(table.engine, classes, structs, enums)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", type=int, choices=(1, 2))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--relative", type=Path, help="a game that is built on this one, for the placeables it adds")
    arguments = parser.parse_args()
    relatives = read_folder(arguments.relative) if arguments.relative else []
    table = table_for_maps(arguments.engine, read_folder(arguments.folder), relatives)
    write_file(TABLES / f"engine{arguments.engine}.json", encode_table(table))
    print(f"{len(table.classes)} classes, {len(table.structs)} structs, {len(table.enums)} enums")


if __name__ == "__main__":
    main()

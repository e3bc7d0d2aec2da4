"""Write a built-in class table from folders of `.uc` files, laid out as `PACKAGE/Classes/NAME.uc`.

    python scripts/write_class_table.py 1 UT99
    python scripts/write_class_table.py 2 UT2004 --relative KillingFloor

A table keeps only the classes that a map can hold, and of those only names, types and values.
"""

import argparse
import re
import sys
from pathlib import Path

from msgspec.structs import replace

from levelport.core.files import read_file, write_file
from levelport.core.text import decode_document
from levelport.formats.unreal.schema import Schema
from levelport.formats.unreal.schema.building import ClassSource, build_table
from levelport.formats.unreal.schema.table import ClassTable, encode_table
from levelport.formats.unreal.script import parse_script
from levelport.formats.unreal.values import Kind

TABLES = Path(__file__).resolve().parents[1] / "src/levelport/formats/unreal/schema/tables"

# Menus, networking and what exists only while a game runs, with their subclasses.
NEVER_IN_MAPS = """
    AccessControl AdminBase BroadcastHandler BrushBuilder Commandlet Console DamageType GameInfo GameProfile GameRules
    GameStats GUI HUD Interaction Interactions InternetInfo LocalMessage Menu Mutator Player ScoreBoard UWindowBase
    VoicePack WeaponFire WebApplication
"""
# The placeables that Killing Floor and Red Orchestra add are taken from these of their packages.
RELATIVES_PACKAGES = "Engine Gameplay GoodKarma KFMod Old2k4 ROEngine UnrealGame XGame"
PROSE = re.compile(r'"[^"]*\s[^"]*\s[^"]*"')  # three words or more


def read_folder(folder: Path) -> list[ClassSource]:
    sources = []
    for path in sorted(folder.rglob("*.uc"), key=lambda path: path.as_posix().lower()):
        script = parse_script(decode_document(read_file(path)), str(path))
        for problem in script.problems:
            print(problem, file=sys.stderr)
        sources.append(ClassSource(str(path), path.relative_to(folder).parts[0], script))
    return sources


def without_prose(line: str) -> str:
    return re.sub(r'"[^"]*"', lambda quoted: '""' if PROSE.fullmatch(quoted[0]) else quoted[0], line)


def for_maps(table: ClassTable, relatives: set[str]) -> ClassTable:
    schema = Schema.from_document(encode_table(table), "the whole table")
    never = set(NEVER_IN_MAPS.lower().split())
    classes = {
        name: replace(entry, defaults=tuple(map(without_prose, entry.defaults or ())))
        for name, entry in table.classes.items()
        if never.isdisjoint(schema.ancestors(name)) and name not in relatives
    }
    used: set[str] = set()
    waiting = list(classes.values())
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
    arguments = parser.parse_args()
    table, problems = build_table(read_folder(arguments.folder), arguments.engine, Schema(arguments.engine))
    for problem in problems:
        print(problem, file=sys.stderr)
    table = for_maps(table, set())
    write_file(TABLES / f"engine{arguments.engine}.json", encode_table(table))
    print(f"{len(table.classes)} classes, {len(table.structs)} structs, {len(table.enums)} enums")


if __name__ == "__main__":
    main()

"""A whole conversion to Godot against srctools' parse of the same map.

    python benchmarks/source.py FOLDER_OF_MAPS

Exits with 1 when a conversion is slower than the parse, needs 300 MB, or takes a second longer with a cold cache.
"""

import argparse
import os
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import LEVELPORT, Measure, compare, compile_packages, machine

MOST_MEGABYTES = 300


def unpack_largest(folder: Path, count: int, scratch: Path) -> list[tuple[int, Path]]:
    """The maps with the most faces, as plain files: srctools opens no archive."""
    from levelport.assets.inputs import MapFile, find_maps
    from levelport.games.registry import game_of, is_map

    maps = []
    for file in find_maps(folder, is_map):
        if isinstance(file, MapFile):
            path = scratch / f"{len(maps)}" / Path(file.name).name
            path.parent.mkdir()
            path.write_bytes(file.data)
            maps.append((game_of(file).describe(file)["faces"], path))
    return sorted(maps, reverse=True)[:count]


def measure(path: Path, runs: int) -> dict[str, Measure]:
    output, empty_home = path.with_name("project"), path.with_name("home")

    def convert() -> list[str | Path]:
        os.environ.pop("LEVELPORT_HOME", None)
        shutil.rmtree(output, ignore_errors=True)
        return [*LEVELPORT, "convert", path, "-o", output]

    def convert_cold() -> list[str | Path]:
        command = convert()
        shutil.rmtree(empty_home, ignore_errors=True)
        os.environ["LEVELPORT_HOME"] = str(empty_home)
        return command

    parse: list[str | Path] = [sys.executable, Path(__file__).with_name("srctools_parse.py"), path]
    return compare({"ours": convert, "theirs": lambda: parse, "cold": convert_cold}, runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--maps", type=int, default=6)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    compile_packages("levelport", "srctools")
    print(f"{machine()}; median of {options.runs} runs\n")
    print("| Map | Faces | levelport converts | srctools parses | Ratio | Memory | A cold cache adds |")
    print("|---" * 7 + "|")
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts at its parent's, so this one stays small
            maps = pool.submit(unpack_largest, options.folder, options.maps, Path(scratch)).result()
        for faces, path in maps:
            ours, theirs, cold = measure(path, options.runs).values()
            ratio, added = ours.seconds / theirs.seconds, cold.seconds - ours.seconds
            times = f"{ours.seconds:.2f} s | {theirs.seconds:.2f} s | {ratio:.2f}"
            print(f"| {path.stem} | {faces:,} | {times} | {ours.megabytes:.0f} MB | {added:.2f} s |", flush=True)
            met = met and ratio <= 1 and added <= 1 and not ours.megabytes >= MOST_MEGABYTES
    return 0 if met and maps else 1


if __name__ == "__main__":
    sys.exit(main())

"""What finding a Source game costs: without one, and with a cold and a warm cache.

    python benchmarks/game_index.py [--games 4]

Each generated game has 150,000 files, and the map lies outside of them, so all of them are indexed. Each sample is a
new process. It times the import of the search, the search, and 1,000 look-ups, of which a third find nothing when
there are games. Exits with 1 when a cold cache adds over a second.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compile_packages, machine

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.installs import Library, write_large_vpk

FILES_IN_A_GAME = 150_000
OTHER_PROGRAMS = 50
SAMPLE = """
import hashlib, sys, time
from pathlib import Path
import levelport.core.ledger, levelport.formats.source.keyvalues  # as in any conversion
from levelport.assets.inputs import find_maps
file = next(find_maps(Path(sys.argv[1]), lambda *_: True))
names = [f"set{n // 30}/material_number_{n}" if n % 3 else f"absent/{n}" for n in range(1000)]
started = time.perf_counter()
from levelport.assets.source import MapHints, find_assets
assets = find_assets(file, None, MapHints(20, (), names[:200]))
searched = time.perf_counter()
found = sum(assets.find(f"materials/{name}.vmt") is not None for name in names)
print(1000 * (searched - started), 1000 * (time.perf_counter() - searched), found)
"""


def measure(scratch: Path, title: str, runs: int, *, cold: bool = False) -> float:
    environment = os.environ | {"LEVELPORT_GAMES": str(scratch / "Steam"), "LEVELPORT_HOME": str(scratch / "home")}
    samples = []
    for _ in range(runs):
        if cold:
            shutil.rmtree(scratch / "home", ignore_errors=True)
        output = subprocess.check_output([sys.executable, "-c", SAMPLE, scratch / "map.bsp"], env=environment)
        samples.append([float(word) for word in output.split()])
    search, look_ups, found = map(statistics.median, zip(*samples, strict=True))
    print(f"{title:<32}{search:8.1f} ms to search{look_ups:8.1f} ms to look up{found:6.0f} found")
    return search + look_ups


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    compile_packages("levelport")
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "map.bsp").write_bytes(b"VBSP")
        measure(scratch, "no Steam", options.runs)
        steam = Library(scratch / "Steam")
        for number in range(OTHER_PROGRAMS):
            for name in ("bin", "data", "docs"):
                (steam.program(f"Program {number}", number) / name).mkdir()
        measure(scratch, f"Steam with {OTHER_PROGRAMS} other programs", options.runs)
        files = {f"materials/set{n // 30}/material_number_{n}.vmt": b"material %d" % n for n in range(FILES_IN_A_GAME)}
        for number in range(options.games):
            mod = steam.game(f"Game {number}", "mod", {})
            write_large_vpk(mod / "mod_pak_dir.vpk", files, preload=4 * (number % 2))
        cold = measure(scratch, f"{options.games} games, cold cache", options.runs, cold=True)
        warm = measure(scratch, f"{options.games} games, warm cache", options.runs)
    return int(cold - warm > 1000)


if __name__ == "__main__":
    sys.exit(main())

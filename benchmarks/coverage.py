"""How much of what maps draw has a texture without any game, and how each stand-in was chosen.

    python benchmarks/coverage.py FOLDER_OF_MAPS... [--top 30]

Shares are of the area of visible triangles. The sky's own faces, and the shapes that stand in for models, are not
counted. Exits with 1 when less than 90% has its own texture or a table row.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

import levelport
from levelport.level import Level, Material
from levelport.passes.stand_ins.choosing import Way

OWN = "own texture"
WAYS = (OWN, *Way)
LEAST_COVERED = 0.9


def levels(paths: Iterable[Path]) -> Iterator[Level]:
    return levelport.load_all(list(paths), find_games=False, on_error=lambda error: print(error, file=sys.stderr))


def drawn_areas(level: Level) -> Counter[tuple[str, str]]:
    """Square metres, by the way in which a material got its texture, and its name."""
    areas: Counter[tuple[str, str]] = Counter()
    for instance in level.instances:
        if instance.mesh is None or not instance.visible or level.meshes[instance.mesh].name.startswith("stand-in/"):
            continue
        mesh = level.meshes[instance.mesh]
        a, b, c = (mesh.positions @ np.array(instance.transform.basis).T)[mesh.triangles.T]
        each = np.nan_to_num(np.linalg.norm(np.cross(b - a, c - a), axis=1)) / 2
        for number, surface in enumerate(mesh.surfaces):
            material = level.materials[instance.materials[number] if instance.materials else surface.material]
            if not material.shows_sky:
                area = each[surface.first_triangle : surface.first_triangle + surface.triangle_count].sum()
                names = [layer.name for layer in material.layers] or [material.name]
                for name in names:
                    areas[_way(level, material, name), name] += float(area) / len(names)
    return areas


def _way(level: Level, material: Material, name: str) -> str:
    answer = level.ledger.assets.get("materials", {}).get(name)
    if material.found:
        return OWN
    way = next((way for way in Way if answer and answer.detail.startswith(way)), None)
    return way or (OWN if material.layers else Way.NONE)


def shares(areas: Counter[tuple[str, str]]) -> dict[str, float]:
    total = areas.total() or 1
    return {way: sum(area for (own, _), area in areas.items() if own == way) / total for way in WAYS}


def covered(of: dict[str, float]) -> float:
    return of[OWN] + of[Way.ROW]


def _print_row(name: str, area: str, of: dict[str, float]) -> None:
    print(f"| {name} | {area} | " + " | ".join(f"{of[way]:.1%}" for way in WAYS) + " |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--top", type=int, default=0, help="list this many of the names that no row fits")
    options = parser.parse_args()
    print("| Map | Square metres | " + " | ".join(WAYS) + " |\n" + "|---" * (len(WAYS) + 2) + "|")
    by_area: Counter[tuple[str, str]] = Counter()
    by_map: Counter[tuple[str, str]] = Counter()
    for level in levels(options.folders):
        areas = drawn_areas(level)
        if total := areas.total():
            _print_row(level.name, f"{total:,.0f}", shares(areas))
            by_area.update(areas)
            by_map.update({key: area / total for key, area in areas.items()})
    _print_row("**All**", f"{by_area.total():,.0f}", shares(by_area))
    _print_row("**The mean of the maps**", "", shares(by_map))
    unmatched = Counter({key: share for key, share in by_map.items() if key[0] not in (OWN, Way.ROW)})
    for (way, name), share in unmatched.most_common(options.top):
        print(f"{share / by_map.total():.2%} {name} ({way})")
    return 0 if covered(shares(by_area)) >= LEAST_COVERED else 1


if __name__ == "__main__":
    sys.exit(main())

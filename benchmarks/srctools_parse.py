"""The yardstick: srctools parses one map, and converts nothing."""

import sys

from srctools.bsp import BSP

PARTS = (
    *("ents", "planes", "vertexes", "surfedges", "texinfo", "faces", "brushes"),
    *("visleafs", "nodes", "bmodels", "overlays", "props", "pakfile"),
)

if __name__ == "__main__":
    bsp = BSP(sys.argv[1])
    for part in PARTS:
        getattr(bsp, part)  # each is decoded on first use

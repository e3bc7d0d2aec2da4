"""Which faces are drawn, and their corners."""

from typing import NamedTuple

import numpy as np

from levelport.core.arrays import Flags, Floats, Ints, Records, ranges, spread, starts_of, within
from levelport.core.ledger import Ledger, Sieve
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Lump, SurfaceFlag
from levelport.games.source.space import FARTHEST
from levelport.games.source.texinfo import Texinfos


class Faces(NamedTuple):
    """Some of a map's faces. Every reference of theirs that is not optional has been checked."""

    records: Records
    numbers: Ints
    """Their places in the face lump."""
    models: Ints
    corners: Floats
    """(corners, 3) in Source's space: face after face, clockwise from the front."""

    @property
    def counts(self) -> Ints:
        return self.records["edge_count"].astype(np.int64)

    def select(self, keep: Flags) -> "Faces":
        corners = self.corners.compress(keep.repeat(self.counts), axis=0)  # for rows, far quicker than an index
        return Faces(self.records.compress(keep), self.numbers[keep], self.models[keep], corners)


def uses_hdr(bsp: Bsp) -> bool:
    """The HDR light is taken only when there is no other: it assumes the game's changing exposure."""
    return bsp.has(Lump.LIGHTING_HDR) and not (bsp.has(Lump.LIGHTING) and bsp.has(Lump.FACES))


def face_records(bsp: Bsp) -> Records:
    """In a map with only HDR light, the plain face lump is still there and its light offsets are all wrong."""
    use_hdr = bsp.has(Lump.FACES_HDR) and (uses_hdr(bsp) or not bsp.has(Lump.FACES))
    return bsp.table(Lump.FACES_HDR if use_hdr else Lump.FACES)


def drawn_faces(bsp: Bsp, texinfos: Texinfos, used_models: Ints, ledger: Ledger) -> Faces:
    """The faces to draw, and unseen displacements, which still collide. The others are entered in the ledger."""
    records = face_records(bsp)
    models = _face_models(bsp, len(records))
    rows = texinfos.rows(records["texinfo"])
    tally = ledger["faces"]
    sieve = Sieve(tally, len(records))
    sieve.omit("tool surface", texinfos.is_tool[rows] & ~texinfos.is_sky[rows] & (records["dispinfo"] < 0))
    sieve.omit("no entity uses its model", ~np.isin(models, used_models))
    sieve.omit("fewer than three corners", records["edge_count"] < 3)
    has_edges = within(records["first_edge"], records["edge_count"], len(bsp.table(Lump.SURFEDGES)))
    has_plane = records["plane"] < len(bsp.table(Lump.PLANES))
    sieve.fail("it refers to records that the map lacks", ~(has_edges & has_plane & (rows >= 0)))
    sieve.omit("the underside of water", _undersides(bsp, texinfos, records, models, sieve.left))

    left = sieve.left
    records = records.compress(left)
    corners = _corners(bsp, records)
    faces = Faces(records, np.flatnonzero(left), models[left], corners)
    is_placed = np.abs(corners) < FARTHEST
    if not is_placed.all():
        whole = np.logical_and.reduceat(is_placed.all(axis=1), starts_of(faces.counts)[:-1])
        tally.fail("a corner is missing or out of range", int(np.count_nonzero(~whole)))
        faces = faces.select(whole)
    return faces


def _face_models(bsp: Bsp, face_count: int) -> Ints:
    table = bsp.table(Lump.MODELS)
    firsts = np.where(table["first_face"] < 0, face_count, table["first_face"].clip(0, face_count))
    counts = table["face_count"].clip(0, face_count - firsts)
    bsp.check_demand("faces in models", counts, face_count)
    models = np.full(face_count, -1)
    models[ranges(firsts, counts)] = spread(counts)[0]
    return models


def _undersides(bsp: Bsp, texinfos: Texinfos, records: Records, models: Ints, usable: Flags) -> Flags:
    """The compiler backs each face of water with one that looks the other way, and may cut the two up differently.

    Planes come in opposite pairs, so a pair with the same area of water on both sides is such a surface.
    """
    is_underside = np.zeros(len(records), bool)
    is_liquid = texinfos.flags[texinfos.rows(records["texinfo"])] & SurfaceFlag.WARP != 0
    water = np.flatnonzero(usable & is_liquid & (records["dispinfo"] < 0))
    planes, areas = records["plane"][water].astype(np.int64), records["area"][water]
    _, pairs = np.unique(models[water] << 16 | planes >> 1, return_inverse=True)
    ups = bsp.table(Lump.PLANES)["normal"][planes, 2]
    is_back = (ups < 0) | ((ups == 0) & (planes % 2 == 1))
    backs, fronts = np.bincount(pairs, areas * is_back), np.bincount(pairs, areas * ~is_back)
    is_underside[water] = is_back & (np.abs(backs - fronts) < fronts * 0.01)[pairs]
    return is_underside


def _corners(bsp: Bsp, records: Records) -> Floats:
    """A corner that cannot be found is NaN."""
    counts = records["edge_count"].astype(np.int64)
    bsp.check_demand("face corners", counts, len(bsp.table(Lump.SURFEDGES)))
    surfedges = bsp.table(Lump.SURFEDGES)[ranges(records["first_edge"], counts)].astype(np.int64)
    vertices = np.concatenate([bsp.table(Lump.VERTICES), np.full((1, 3), np.nan, np.float32)])
    edge_ends = np.append(bsp.table(Lump.EDGES).ravel(), len(vertices))
    # A negative surfedge runs along its edge backwards, so it starts at the edge's second end.
    indices = edge_ends.take(np.abs(surfedges) * 2 + (surfedges < 0), mode="clip")
    return np.asarray(vertices.take(indices, axis=0, mode="clip"), np.float64)

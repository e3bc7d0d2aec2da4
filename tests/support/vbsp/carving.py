"""Turns brush sides into faces."""

from dataclasses import replace

import numpy as np

from levelport.formats.source.lumps import Contents, SurfaceFlag
from support.vbsp import polygons
from support.vbsp.shapes import Face


def whole_faces(brushes):
    return [
        Face(side.polygon, side.normal, side.surface, brush.model) for brush in brushes for side in _drawn_sides(brush)
    ]


def carved_faces(brushes):
    """Only what is outside every solid brush. Where two sides coincide, the later brush shows."""
    solids = [(at, brush.planes, brush.points) for at, brush in enumerate(brushes) if brush.contents & Contents.SOLID]
    faces = []
    for at, brush in enumerate(brushes):
        for side in _drawn_sides(brush):
            pieces = [side.polygon]
            for other, planes, points in solids:
                if _touch(side.polygon, points) and not (other <= at and _has_plane(planes, side)):
                    pieces = [part for piece in pieces for part in polygons.outside(piece, planes)]
            faces += [Face(piece, side.normal, side.surface, brush.model) for piece in pieces]
    return _mended(faces)


def _drawn_sides(brush):
    for side in brush.sides:
        by_default = side.has_texinfo and not side.surface.surface_flags & SurfaceFlag.NO_DRAW
        if len(side.polygon) and (by_default if side.surface.drawn is None else side.surface.drawn):
            yield side


def _touch(first, second):
    gaps = np.maximum(first.min(axis=0) - second.max(axis=0), second.min(axis=0) - first.max(axis=0))
    return gaps.max() < polygons.EPSILON


def _has_plane(planes, side):
    return any(
        normal @ side.normal > 1 - 1e-9 and abs(distance - side.distance) < polygons.EPSILON
        for normal, distance in planes
    )


def _mended(faces):
    """Cracks show where a corner lies on another face's edge, unless that face has the corner too."""
    if not faces:
        return faces
    corners = np.unique(np.concatenate([face.polygon for face in faces]).round(4), axis=0)
    for face in faces:
        polygon = polygons.with_junctions(face.polygon, corners)
        if len(polygon) > len(face.polygon):
            face.polygon, face.surface = polygon, replace(face.surface, primitive="list")
    return faces

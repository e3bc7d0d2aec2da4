"""The bots' graph as a binary resource."""

from collections.abc import Sequence

import numpy as np

from levelport.export.godot import binary
from levelport.export.godot.library import RUNTIME, Library
from levelport.level import Entity, Navigation


def add_navigation(graph: Navigation, entities: Sequence[Entity], library: Library) -> str:
    origins = {entity.id: entity.transform.origin for entity in entities}
    with np.errstate(over="ignore"):
        positions = np.array([origins[node] for node in graph.nodes], "<f4")
    resource = binary.BinaryResource()
    arrays = {
        "script": resource.external("Script", f"{RUNTIME}/navigation.gd"),
        "nodes": binary.string_array(graph.nodes),
        "positions": binary.vector3_array(positions.tobytes()),
        "starts": binary.int_array(graph.edges[:, 0].tolist()),
        "ends": binary.int_array(graph.edges[:, 1].tolist()),
        "travel": binary.int_array(graph.travel.tolist()),
        "lengths": binary.float_array(graph.lengths),
        "radii": binary.float_array(graph.clearances[:, 0]),
        "heights": binary.float_array(graph.clearances[:, 1]),
    }
    return library.add("navigation", "", ".res", resource.encode("Resource", arrays))

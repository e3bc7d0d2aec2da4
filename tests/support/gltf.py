"""Reading a .glb back, and asking Khronos' validator about it."""

import io
import json
import struct
import subprocess
from pathlib import Path

import numpy as np
import PIL.Image
from scipy.spatial.transform import Rotation

_COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def validator_complaints(validator, paths):
    """The errors and warnings of each file that has some, by its name."""
    command = ["node", Path(__file__).with_name("validate_gltf.mjs"), validator, *paths]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    assert result.returncode == 0, result.stderr
    reports = map(json.loads, result.stdout.strip().split("\n"))
    return {path.name: found for path, found in zip(paths, reports, strict=True) if found}


class Glb:
    def __init__(self, data):
        (size,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + size])
        self.buffer = data[28 + size :]

    def __getitem__(self, table):
        return self.json.get(table, [])

    def named(self, table, name):
        return [item for item in self[table] if item["name"].partition("#")[0] == name]

    def children(self, node):
        return [self["nodes"][index] for index in node.get("children", [])]

    def view(self, index):
        view = self["bufferViews"][index]
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def array(self, index):
        accessor = self["accessors"][index]
        values = np.frombuffer(self.view(accessor["bufferView"]), _COMPONENTS[accessor["componentType"]])
        return values.reshape(accessor["count"], _WIDTHS[accessor["type"]])

    def pixels(self, image):
        return np.asarray(PIL.Image.open(io.BytesIO(self.view(self["images"][image]["bufferView"]))).convert("RGBA"))

    def world_matrix(self, node):
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
        matrix[:3, 3] = node.get("translation", 0)
        parent = next((item for item in self["nodes"] if any(child is node for child in self.children(item))), None)
        return matrix if parent is None else self.world_matrix(parent) @ matrix

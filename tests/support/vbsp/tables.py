"""Lumps that grow a record at a time."""

import numpy as np

from levelport.formats.source.lumps import PLANE


class Table:
    """Records of one layout. Fields that are not given are zero."""

    def __init__(self, layout):
        self.layout = layout
        self.rows = []
        self._known = {}

    def __len__(self):
        return len(self.rows)

    def add(self, **fields):
        self.rows.append(fields)
        return len(self.rows) - 1

    def add_once(self, **fields):
        """The row that has these values, added if it is new."""
        key = tuple(np.asarray(value, np.float32).tobytes() for value in fields.values())
        if key not in self._known:
            self._known[key] = self.add(**fields)
        return self._known[key]

    def array(self):
        records = np.zeros(len(self.rows), self.layout)
        for index, fields in enumerate(self.rows):
            for name, value in fields.items():
                records[name][index] = value
        return records


class Pool(dict):
    """Distinct values, each with its place in the order of arrival."""

    def index(self, value):
        return self.setdefault(value, len(self))

    def index_of_vector(self, vector, decimals):
        return self.index(tuple((np.round(vector, decimals) + 0.0).tolist()))


class Planes:
    """Planes come in pairs: an even one faces along its main axis, and `index ^ 1` is its opposite."""

    def __init__(self):
        self.rows = []
        self._pairs = Pool()

    def index(self, normal, distance):
        flipped = bool(normal[_main_axis(normal)] < 0)
        normal, distance = (-normal, -distance) if flipped else (normal, distance)
        pair = self._pairs.index((*normal.round(6).tolist(), round(float(distance), 3)))
        if 2 * pair == len(self.rows):
            self.rows += [(normal + 0.0, distance + 0.0), (0.0 - normal, 0.0 - distance)]
        return 2 * pair + flipped

    def array(self):
        return np.array(
            [(normal, distance, _main_axis(normal) + 3 * (np.abs(normal).max() < 1)) for normal, distance in self.rows],
            PLANE,
        )


def _main_axis(normal):
    return np.argmax(np.abs(normal).round(6))

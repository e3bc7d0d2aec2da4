"""One model by itself, as a level."""

import struct

import numpy as np

from levelport.assets.inputs import MapFile
from levelport.assets.source import SourceAssets
from levelport.core.errors import FormatError
from levelport.core.ledger import Ledger
from levelport.core.text import printable
from levelport.formats.source.bsp import HEADER_BYTES, Bsp
from levelport.formats.source.static_props import HULLS
from levelport.games.game import LoadOptions, provenance_of
from levelport.games.source.materials import Materials
from levelport.games.source.props.models import Model
from levelport.games.source.space import AXES, SCALES
from levelport.games.source.texinfo import Texinfos
from levelport.level import Instance, Level, Space

_EMPTY_MAP = struct.pack("<4si", b"VBSP", 20).ljust(HEADER_BYTES, b"\0")


@np.errstate(all="ignore")
def model_level(file: MapFile, path: str, assets: SourceAssets, options: LoadOptions) -> Level:
    """With its first skin and body, and its hulls. `file` is the `.mdl`, and `path` is its place among the `assets`."""
    ledger, version = Ledger(), int.from_bytes(file.data[4:8], "little")
    materials = Materials(Texinfos(Bsp(file.label, _EMPTY_MAP)), assets, ledger)
    level = Level(
        name=file.stem,
        provenance=provenance_of(file, "source", version)(),
        space=Space(AXES, options.metres_per_unit(SCALES)),
        materials=materials.materials,
        textures=materials.textures.textures,
        ledger=ledger,
    )
    model = Model(path, file.data, assets.find, level, materials)
    mesh = model.shape().mesh
    if mesh is None:
        raise FormatError(f"{printable(path)}: the model shows no triangles")
    level.instances.append(Instance(level.name, mesh, model.colliders(HULLS)))
    return level

"""What `levelport info` says of a Source map."""

from typing import Any

from levelport.assets.inputs import MapFile
from levelport.core.ledger import Ledger
from levelport.core.text import by_frequency
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.entities import parse_output
from levelport.formats.source.game_lumps import count_static_props
from levelport.formats.source.lumps import Lump
from levelport.games.source.contents import entities_in_force, packed_files
from levelport.games.source.entities import keys_of

_COUNTED = {"brushes": Lump.BRUSHES, "models": Lump.MODELS, "faces": Lump.FACES, "displacements": Lump.DISPINFO}
_LIGHTING = {"ldr": Lump.LIGHTING, "hdr": Lump.LIGHTING_HDR}


def facts(file: MapFile) -> dict[str, Any]:
    bsp = Bsp(file.label, file.data)
    entities = entities_in_force(file, bsp, Ledger())
    return {
        "engine": "source",
        "version": bsp.version,
        "revision": bsp.revision,
        "entities": len(entities),
        "outputs": sum(parse_output(value) is not None for pairs in entities for _, value in pairs),
        **{name: len(bsp.table(lump)) for name, lump in _COUNTED.items()},
        "static_props": count_static_props(bsp),
        "texture_names": len(bsp.texture_names),
        "packed_files": len(packed_files(bsp).names),
        "lighting": [name for name, lump in _LIGHTING.items() if bsp.has(lump)],
        "classes": by_frequency(keys_of(pairs).get("classname", "") for pairs in entities),
    }

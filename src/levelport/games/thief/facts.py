"""What `levelport info` says of the game's files. It needs no install."""

from typing import Any

from levelport.assets.inputs import MapFile
from levelport.core.text import by_frequency
from levelport.formats.thief import FileKind, kind_of, resources
from levelport.formats.thief.package import ThiefPackage, read_level
from levelport.formats.thief.package.natives import is_link
from levelport.formats.unreal.level import find_level
from levelport.games.unreal.facts import table_facts


def facts(file: MapFile) -> dict[str, Any]:
    kind = kind_of(file.name, file.data)
    found: dict[str, Any] = {"engine": "thief", "kind": str(kind)}
    match kind:
        case FileKind.BUNDLE:
            entries = resources.Bundle(file.label, file.data).entries
            return found | {
                "resources": len(entries),
                "types": by_frequency(resources.type_name(e.type) for e in entries),
            }
        case FileKind.EDITOR_MESH:
            mesh = resources.read_editor_mesh(file.label, file.data).mesh
            sizes = {"vertices": len(mesh.render.vertices), "triangles": len(mesh.render.indices) // 3}
            return found | sizes | {"skins": [skin.name for skin in mesh.skins]}
        case FileKind.MATERIAL_LIBRARY:
            return found | {"materials": len(resources.read_material_library(file.label, file.data))}
        case FileKind.SOUND_METAFILE:
            return found | {"sounds": len(resources.find_sounds(file.data))}
    return found | _package_facts(ThiefPackage(file.label, file.data))


def _package_facts(package: ThiefPackage) -> dict[str, Any]:
    found = table_facts(package)
    if find_level(package) is None:
        return found | {"export_classes": by_frequency(export.class_name for export in package.exports)}
    level = read_level(package)
    blocks = resources.scan_blocks(level.span)
    return found | {
        "kind": "map",
        "bsp_blocks": len(blocks),
        "bsp_triangles": sum(section.index_count // 3 for block in blocks for section in block.render.sections),
        "links": sum(map(is_link, package.exports)),
        "actors": len(level.actors),
        "classes": by_frequency(export.class_name for export in level.actors),
    }

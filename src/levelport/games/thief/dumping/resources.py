"""The rows of bundles, the editor's files and sound metafiles."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from levelport.core.errors import FormatError
from levelport.formats.thief import resources
from levelport.formats.thief.resources import Bundle, Entry, Resource, ResourceType, Stage, Usage, type_name
from levelport.games.abilities import Contents, Row
from levelport.games.thief.opening import Opened

_BYTES_SHOWN = 32


class BundleRows:
    def __init__(self, bundle: Callable[[], Bundle], opened: Opened) -> None:
        self._bundle = bundle
        self._decoders: dict[int, Callable[[Resource], Row]] = {
            ResourceType.TEXTURE: lambda resource: _texture(resources.read_texture(resource)),
            ResourceType.MATERIAL: lambda resource: _material(resources.read_material(resource), opened),
            ResourceType.STATIC_MESH: lambda resource: _mesh(resources.read_mesh(resource)),
        }
        self.parts: dict[str, Callable[[], Iterable[Row]]] = {
            "resources": lambda: map(_entry, bundle().entries),
            "types": self._types,
            "textures": partial(self._decoded, ResourceType.TEXTURE),
            "materials": partial(self._decoded, ResourceType.MATERIAL),
            "meshes": partial(self._decoded, ResourceType.STATIC_MESH),
        }

    def find(self, name: str) -> list[Row]:
        entries = self._bundle().entries
        return [self._whole(entry) for entry in entries if name.lower() in (entry.name.lower(), str(entry.place))]

    def _types(self) -> list[Row]:
        counts: Counter[int] = Counter()
        sizes: Counter[int] = Counter()
        for entry in self._bundle().entries:
            counts[entry.type] += 1
            sizes[entry.type] += entry.size
        return [{"class": type_name(kind), "count": n, "bytes": sizes[kind]} for kind, n in counts.most_common()]

    def _decoded(self, kind: ResourceType) -> Iterator[Row]:
        bundle = self._bundle()
        for entry in bundle.entries:
            if entry.type == kind:
                try:
                    yield {"name": entry.name} | self._decoders[kind](bundle.read(entry))
                except FormatError as error:
                    yield {"name": entry.name, "error": str(error)}

    def _whole(self, entry: Entry) -> Row:
        """Each part with its size and its first bytes. They are kept when the resource cannot be decoded."""
        row: Row = _entry(entry) | {"properties": []}
        try:
            resource = self._bundle().read(entry)
            row["hash_matches"] = resource.hash_matches
            row["properties"] = [
                {"name": f"part {number}", "type": f"{len(part)} bytes", "value": part[:_BYTES_SHOWN].hex(" ")}
                for number, part in enumerate(resource.parts())
            ]
            if decode := self._decoders.get(entry.type):
                row["native"] = decode(resource)
        except FormatError as error:
            row["error"] = str(error)
        return row


def bundle_contents(opened: Opened) -> Contents:
    bundle = Bundle(opened.file.label, opened.file.data)
    rows = BundleRows(lambda: bundle, opened)
    hashed = "matches" if bundle.hash_matches else "does not match"
    summary = {"kind": "bundle", "resources": len(bundle.entries), "alignment": bundle.alignment, "hash": hashed}
    return Contents("thief", summary, rows.parts, rows.find)


def editor_mesh_contents(opened: Opened) -> Contents:
    found = resources.read_editor_mesh(opened.file.label, opened.file.data)
    summary = {"kind": "editor mesh", "name": found.name, "source": found.source, "author": found.author}
    chunks = [{"name": chunk.tag, "version": chunk.version, "bytes": len(chunk.data)} for chunk in found.chunks]
    return _flat(summary, meshes=[{"name": found.name} | _mesh(found.mesh)], chunks=chunks)


def library_contents(opened: Opened) -> Contents:
    materials = resources.read_material_library(opened.file.label, opened.file.data)
    rows = [{"name": name} | _material(material, opened) for name, material in materials.items()]
    return _flat({"kind": "material library", "materials": len(rows)}, materials=rows)


def metafile_contents(opened: Opened) -> Contents:
    rows = [
        {"class": sound.kind, "offset": sound.offset, "bytes": len(sound.data), "name": sound.name}
        for sound in opened.sounds()
    ]
    return _flat({"kind": "sound metafile", "sounds": len(rows)}, sounds=rows)


def _flat(summary: Row, **parts: list[Row]) -> Contents:
    def find(name: str) -> list[Row]:
        return [row for rows in parts.values() for row in rows if row["name"].lower() == name.lower()]

    return Contents("thief", summary, {part: rows.copy for part, rows in parts.items()}, find)


def _entry(entry: Entry) -> Row:
    place = {"offset": entry.offset, "bytes": entry.size, "parts": entry.part_count}
    return {"number": entry.place, "class": type_name(entry.type), **place, "name": entry.name}


def _texture(texture: resources.Texture) -> Row:
    usage = next((item.name.lower() for item in Usage if item == texture.usage), str(texture.usage))
    size = {"width": texture.width, "height": texture.height}
    return {"format": texture.format_name, **size, "mips": len(texture.mips), "usage": usage}


def _material(material: resources.Material, opened: Opened) -> Row:
    categories, stages = opened.game.categories, {stage.value: stage.name.lower() for stage in Stage}
    return {
        "category": categories[material.category] if material.category < len(categories) else str(material.category),
        "colour": [round(channel, 6) for channel in material.base_colour],
        **{stages.get(stage, f"stage_{stage}"): name for stage, name in enumerate(material.stages) if name},
    }


def _mesh(mesh: resources.StaticMesh) -> Row:
    render = mesh.render
    return {
        "vertices": len(render.vertices),
        "stride": render.stride,
        "sections": [section.index_count // 3 for section in render.sections],
        "shadow_vertices": len(render.shadow_vertices),
        "shadow_indices": len(render.shadow_indices),
        "bounds": [[round(value, 3) for value in corner] for corner in render.bounds],
        "skins": {skin.name: list(skin.materials) for skin in mesh.skins},
        "hardpoints": {point.name: [round(value, 3) for value in point.position] for point in mesh.hardpoints},
    }

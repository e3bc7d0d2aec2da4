import json
from pathlib import Path

import pytest

from levelport.formats.thief import is_thief_package
from levelport.formats.thief.package import Gamesys, read_map
from levelport.formats.thief.strings import StringTable
from support.thief.packages import finder


@pytest.fixture(scope="module")
def install(corpus):
    folder = corpus / "thief/install"
    facts = json.loads((corpus / "thief/install-facts.json").read_bytes())
    return folder, facts, Gamesys(finder({path.name: path.read_bytes() for path in (folder / "System").iterdir()}))


def test_only_thiefs_packages_are_taken_for_them(corpus):
    taken = set()
    for path in (path for game in ("unreal", "thief") for path in (corpus / game).rglob("*") if path.is_file()):
        with path.open("rb") as stream:
            if is_thief_package(stream.read(4096)):
                taken.add(path)
    assert taken == {path for path in (corpus / "thief").rglob("*") if path.suffix in (".gmp", ".t3u")}


def test_a_real_map(corpus):
    facts = json.loads((corpus / "thief/real/hobbit1-facts.json").read_bytes())
    found = read_map("hobbit1.gmp", (corpus / "thief/real/hobbit1.gmp").read_bytes())
    package = found.package
    assert [len(package.names), len(package.imports), len(package.exports), found.level.static_data_offset] == [
        facts[key] for key in ("names", "imports", "exports", "static_data_offset")
    ]
    assert (found.unreadable, len(found.proxies)) == ((), 729)
    assert package.extra_table.end == package.summary.exports.offset
    assert [actor.class_name for actor in found.actors[:2]] == ["LevelInfo", "Brush"]
    in_export_order = sorted(found.actors, key=lambda actor: actor.object.export.number)
    for actor, fact in zip(in_export_order, facts["actors"], strict=True):
        mesh = actor.object.gamesys.struct("ObjectMesh")
        assert fact == {
            "name": actor.name,
            "class": actor.class_name,
            "location": list(actor.location),
            "rotation": list(actor.rotation),
            "own_mesh": mesh.get("Name"),
            "own_skin": mesh.get("Skin"),
        }
    links = [{"name": link.name, "source": link.source.name, "dest": link.destination.name} for link in found.links]
    assert links == facts["links"]


def test_an_installs_declarations_archetypes_and_strings(install):
    folder, facts, gamesys = install
    table = gamesys.table
    assert facts["properties"] == {
        item.name: {
            "number": item.number,
            "type": "bitfield" if item.kind == "bitfield" else item.type + f"[{item.dimension}]" * (item.dimension > 1),
            "kind": item.kind,
            "runtime": item.runtime,
        }
        for item in table.declarations.properties
    }
    assert facts["enums"] == {
        name: [enum.label(number) or "" for number in range(max(enum.numbers) + 1)]
        for name, enum in table.declarations.enums.items()
    }
    assert facts["archetypes"] == {
        record.export.name: {
            "parent": gamesys.package("T3Gamesys").reference(record.export.super_number).name,
            "display": record.display_name,
            "gamesys": table.plain(record.gamesys.properties),
        }
        for record in map(gamesys.class_record, gamesys.archetypes())
    }
    assert dict(StringTable(map(Path.read_bytes, folder.rglob("*.sch"))).items()) == facts["strings"]
    assert gamesys.problems == []


@pytest.mark.parametrize("name", ["Millhouse", "cellar2"])
def test_an_installs_maps(install, name):
    folder, facts, gamesys = install
    level = facts["levels"][name]
    found = read_map(name, (folder / f"Content/T3/Maps/{name}.gmp").read_bytes(), gamesys)
    strings = StringTable(map(Path.read_bytes, folder.rglob("*.sch")))
    parents = {link.destination.name: link for link in found.links if link.attaches}
    assert (found.package.licensee, found.level.static_data_offset) == (level["licensee"], level["static_data_offset"])
    for actor, fact in zip(found.actors, level["actors"], strict=True):
        link = parents.get(actor.name)
        for mesh in (fact[key].get("ObjectMesh", {}) for key in ("gamesys", "effective_gamesys")):
            if mesh.get("Skin") == "":  # an empty member is not stored
                del mesh["Skin"]
        assert fact == {
            "name": actor.name,
            "class": actor.class_name,
            "archetype": actor.lineage.display_name or None,
            "family": [item.display_name for item in actor.lineage.archetypes],
            "base": actor.lineage.base,
            "location": list(actor.location),
            "rotation": list(actor.rotation),
            "draw_scale": actor.draw_scale,
            "mesh": actor.mesh or None,
            "skin": actor.skin if actor.mesh else None,
            "light": fact["light"],  # a digest of the effective values
            "display_name": strings.get(actor.values.text("InvName")),
            "attached_to": link and link.source.name,
            "attached_bone": link and link.object.tags.get("m_parentBone"),
            "gamesys": gamesys.table.plain(actor.object.gamesys.properties),
            "effective_gamesys": gamesys.table.plain(actor.values.properties),
        }
    assert level["links"] == sorted(
        (
            {
                "name": link.name,
                "class": link.object.export.class_name,
                "source": link.source.name,
                "dest": link.destination.name,
                "parent_bone": link.object.tags.get("m_parentBone"),
            }
            for link in found.links
        ),
        key=lambda link: int(link["name"].rpartition("_")[2]),
    )
    assert (found.unreadable, gamesys.problems) == ((), [])

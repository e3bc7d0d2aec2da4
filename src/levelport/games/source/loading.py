"""The steps from a Source map to a `Level`, in order."""

import numpy as np

from levelport.assets.inputs import MapFile
from levelport.assets.search_path import FileSource, SearchPath
from levelport.assets.source import MapHints, SourceAssets, find_assets
from levelport.core.errors import FormatError
from levelport.core.ledger import Ledger
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.game_lumps import count_static_props
from levelport.formats.source.lumps import Lump
from levelport.games.game import LoadOptions, provenance_of
from levelport.games.source import lights
from levelport.games.source.brush_entities import Body, ModelUse, model_uses
from levelport.games.source.brushes import read_solids
from levelport.games.source.building import Building
from levelport.games.source.collision import model_colliders
from levelport.games.source.contents import entities_in_force, packed_files
from levelport.games.source.drawing import Drawing, draw
from levelport.games.source.entities import Keys, class_of, convert_entities, convert_links, keys_of
from levelport.games.source.faces import uses_hdr
from levelport.games.source.materials import Materials
from levelport.games.source.sky_area import SkyArea
from levelport.games.source.space import AXES, SCALES, player
from levelport.games.source.texinfo import Texinfos
from levelport.level import Collider, ColliderKind, Instance, Level, Space

_LEDGER_ROWS = ("faces", "brushes", "displacements", "props", "entities", "links", "materials", "textures")


@np.errstate(all="ignore")  # a damaged map's floats can be anything; each step checks what it keeps
def load_level(file: MapFile, options: LoadOptions) -> Level:
    bsp = Bsp(file.label, file.data)
    provenance = provenance_of(file, "source", bsp.version)
    space = Space(AXES, options.metres_per_unit(SCALES))
    ledger = Ledger.of(_LEDGER_ROWS)

    pairs = entities_in_force(file, bsp, ledger)
    keys = [keys_of(entity) for entity in pairs]
    entities = convert_entities(pairs, keys, space, ledger)
    uses = model_uses(keys, len(bsp.table(Lump.MODELS)), ledger)
    texinfos = Texinfos(bsp)
    assets = _assets(file, bsp, keys, texinfos, options, ledger)
    materials = Materials(texinfos, assets.find, ledger)
    sky_area = SkyArea(bsp, keys, ledger)
    drawing = draw(bsp, texinfos, uses, materials, lights.dark_styles(keys), space, ledger)
    solids = read_solids(bsp, texinfos, uses, space)
    colliders = model_colliders(solids, texinfos, uses, ledger)

    level = Level(
        name=file.name.rsplit(".", 1)[0],
        provenance=provenance(),
        space=space,
        player=player(space.metres_per_unit),
        environment=lights.environment(keys, has_sky=bool(texinfos.is_sky.any()), hdr=uses_hdr(bsp)),
        entities=entities,
        links=convert_links(pairs, ledger),
        lights=lights.convert_lights(keys, entities, space, baked=bool(drawing.lightmaps), hdr=uses_hdr(bsp)),
        brushes=solids.brushes,
        materials=materials.materials,
        textures=materials.textures,
        lightmaps=drawing.lightmaps,
        ledger=ledger,
    )
    _place(level, uses, drawing, colliders)
    building = Building(level, bsp, keys, materials, assets, sky_area)
    _account_for_props(building.bsp, ledger)
    ledger.notes += assets.notes
    return level


def _assets(
    file: MapFile, bsp: Bsp, keys: list[Keys], texinfos: Texinfos, options: LoadOptions, ledger: Ledger
) -> SourceAssets:
    packed: FileSource = SearchPath([])
    try:
        packed = packed_files(bsp)
    except FormatError as error:
        ledger.note("bad-packed-files", f"The packed files cannot be read: {error}")
    hints = MapHints(bsp.version, frozenset(map(class_of, keys)), tuple(texinfos.base_names))
    return find_assets(
        file, packed, hints, game_dirs=options.game_dirs, game_vpks=options.game_vpks, find_games=options.find_games
    )


def _account_for_props(bsp: Bsp, ledger: Ledger) -> None:
    try:
        ledger["props"].read = count_static_props(bsp)
    except FormatError as error:
        ledger.note("bad-props", f"The static props cannot be read: {error}")
    ledger["props"].omit("levelport does not convert studio models", ledger["props"].read)


def _place(level: Level, uses: list[ModelUse], drawing: Drawing, colliders: dict[int, list[Collider]]) -> None:
    """Adds the meshes and colliders to the level, with an instance for each use."""
    if len(drawing.terrain):
        colliders.setdefault(0, []).append(Collider(ColliderKind.SOLID, triangles=drawing.terrain))
    collider_numbers = {}
    for model, own in colliders.items():
        collider_numbers[model] = tuple(range(len(level.colliders), len(level.colliders) + len(own)))
        level.colliders += own
    level.meshes = [*drawing.world, *drawing.models.values()]
    mesh_numbers = {model: number for number, model in enumerate(drawing.models, len(drawing.world))}

    level.instances = [Instance(mesh.name, number) for number, mesh in enumerate(drawing.world)]
    for use in uses:
        mesh, shapes = mesh_numbers.get(use.model), collider_numbers.get(use.model, ())
        if use.body is Body.NONE:  # it can share its model with a solid entity
            shapes = tuple(shape for shape in shapes if level.colliders[shape].kind is ColliderKind.WATER)
        if mesh is not None or shapes:
            name, entity = (f"model_{use.model}", level.entities[use.entity].id) if use.model else ("world", None)
            level.instances.append(Instance(name, mesh, shapes, entity, visible=use.visible, collides=use.collides))

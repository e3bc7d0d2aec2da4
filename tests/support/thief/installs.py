"""A small install with two levels, `Yard` and `loft`."""

from support.thief import resources as r
from support.thief.packages import (
    Bits,
    ClassesBuilder,
    Enum,
    MapBuilder,
    light_color,
    light_shape,
    mesh,
    string_table,
    system_files,
)
from support.unreal.values import Byte, Name, Struct, vector

MAPS = "Content/T3/Maps"


def archetypes():
    gamesys = ClassesBuilder()
    gamesys.archetype("D_1", "WorldObj", Worth=1)
    gamesys.archetype("D_2", "Loot", "D_1", Metal=Enum(1), Wear=Bits(5))
    gamesys.archetype("D_3", "Goblet", "D_2", ObjectMesh=mesh("Crate", "Mossy"), InvName=Name("t_goblet"), Worth=50)
    torch = {"LightColor": light_color(90, 26, 185), "LightShape": light_shape(32), "FleshLightType": Enum(1)}
    gamesys.archetype("D_4", "Torch", "D_1", ObjectMesh=mesh("Post"), LightHardpointOffset=vector(0, 0, 4), **torch)
    gamesys.archetype("D_5", "T3AIPawnHuman", "Engine.Pawn")
    gamesys.archetype("D_6", "Guard", "D_5")
    gamesys.archetype("D_7", "Note", "D_1", BookFileName="Yard\\Note")
    return gamesys


def yard():
    """A room of 512 by 512 units, whose ceiling is not drawn."""
    fog = {"bDistanceFog": True, "DistanceFogColor": Struct("Color", R=Byte(255)), "DistanceFogEnd": 4096.0}
    m = MapBuilder(LevelEnterText="t_enter", AmbientBrightness=Byte(20), **fog)
    m.actor("PlayerStart", (200, 0, 48), TeleportDestName="FromLoft")
    m.actor("PlayerStart", (-200, 0, 48), (0, 16384, 0), TeleportDestName="YardStart")
    crate = m.actor(
        "StaticMeshActor", (0, 64, 0), (0, 16384, 0), ObjectMesh=mesh("crate"), DrawScale=2.0, Group="None, Stores"
    )
    goblet = m.actor("D_3", (0, 64, 64), StaticMesh=m.proxy("Crate", (-16, -8, 0), (16, 8, 32)), Worth=75)
    m.actor("D_4", (100, 0, 0), (0, 16384, 0), DrawScale=3.0)
    guard = m.actor("D_6", (0, -100, 48))
    eye = m.actor("D_3", (0, -100, 80), StaticMesh=m.proxy("Crate"))
    m.actor("D_7")
    m.actor("Light", (0, 0, 100), (-16384, 0, 0), FleshLightType=Enum(7), bLightOn=False)
    m.actor("Camera", LightColor=light_color(50))
    m.link("RigidAttachment", crate, goblet, m_parentBone="hp_lid")
    m.link("RigidAttachment", guard, eye, m_parentBone="Head")
    m.link("HingedAttachment", crate, crate, m_hingeLimitMax=85.0)
    m.link("Lock", crate, m.actor("D_3", listed=False))
    return m


def room():
    *walls, ceiling = r.box((-256, -256, 0), (256, 256, 200), inward=True)
    return r.bsp_block({"Wall": walls, "BF": [ceiling]})


def crate():
    *sides, top = r.box((-16, -8, 0), (16, 8, 32))
    return r.mesh("Crate", {"Default": ["Wood", "BF"], "Mossy": ["Moss", "Wood"]}, [sides, [top]])


def level_resources():
    return [
        crate(),
        r.mesh("Post", "Brass", hardpoints={"hp_lighttarget": (8, 0, 30)}, packed=True),
        r.material("Wall", "Wall_D", normal="Wall_N", glow="Ember"),
        r.material("Wood", "Wood_D"),
        r.material("Brass", colour=(1, 0.5, 0, 1)),
        *(r.texture(name, (200, 200, 200)) for name in ("wall_d", "wall_n", "ember")),
        r.texture("moss", (0, 255, 0)),
        r.raw(21, "TS_1", b"when", b"then"),
    ]


def install_files():
    loft = MapBuilder()
    loft.actor("StaticMeshActor", ObjectMesh=mesh("Crate"))
    strings = string_table({"t_Goblet": "Copper Goblet", "T_Enter": "The Yard"})
    return {
        **{f"System/{name}": data for name, data in system_files(archetypes()).items()},
        f"{MAPS}/Yard.gmp": yard().build(room()),
        f"{MAPS}/Yard.ibt": r.bundle(*level_resources()),
        f"{MAPS}/loft.gmp": loft.build(),
        f"{MAPS}/loft.ibt": r.bundle(r.material("Wood", "Wood_D"), crate()),
        f"{MAPS}/Kernel_GFXALL.ibt": r.bundle(r.texture("wood_d", (120, 80, 0))),
        "Content/T3/Books/English/String_Tags/All.sch": strings.encode(),
        "Content/T3/Books/English/Yard/Note.sch": string_table({"t_note": "Keep out<p>Please"}).encode(),
    }


def write_tree(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder

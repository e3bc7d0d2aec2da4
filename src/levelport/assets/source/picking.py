"""Which game a map is for, going by its contents."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from levelport.core.text import counted, fold_path

# By the name of a game's folder: the BSP versions that it ships, and entity classes that tell it from most others.
_TRAITS: dict[str, tuple[Collection[int], str]] = {
    "cstrike": ((19, 20), "info_player_terrorist info_player_counterterrorist func_buyzone func_bomb_target"),
    "csgo": ((21,), "info_player_terrorist info_player_counterterrorist func_buyzone func_bomb_target"),
    "tf": ((20,), "info_player_teamspawn func_respawnroom func_regenerate team_control_point item_teamflag"),
    "dod": ((19, 20), "info_player_allies info_player_axis dod_control_point"),
    "hl2mp": ((19, 20), "info_player_combine info_player_rebel info_player_deathmatch"),
    "hl2": ((19, 20), "item_suit npc_citizen npc_combine_s npc_metropolice"),
    "episodic": ((20,), "npc_zombine"),
    "ep2": ((20,), "npc_hunter npc_magnusson weapon_striderbuster"),
    "portal": ((20,), "prop_portal weapon_portalgun npc_portal_turret_floor"),
    "portal2": ((21,), "prop_portal weapon_portalgun npc_portal_turret_floor prop_weighted_cube info_coop_spawn"),
    "left4dead": ((20,), "info_director info_survivor_position info_survivor_rescue"),
    "left4dead2": ((21,), "info_director info_survivor_position info_survivor_rescue weapon_melee_spawn"),
    "swarm": ((21,), "asw_spawner asw_marker"),
    "garrysmod": ((20,), "env_skypaint ttt_traitor_button ttt_map_settings ttt_random_weapon lua_run"),
}
_PATCHED = r"maps/[^/]+/(.+?)(?:_wvt_patch)?(?:(?:_-?\d+){3})?"  # the compiler's copy of a material for one place


class Fit(NamedTuple):
    """Greater is better, field by field."""

    materials: int
    classes: int
    version: bool
    is_known: bool
    """A game comes before a mod of it that adds nothing which the map uses."""

    def reason(self, wanted: int, runner_up: "Fit | None") -> str:
        share = f"it has {self.materials:,} of the {counted(wanted, 'material')} that the map does not bring"
        reasons = [share if wanted else "the map brings all of its materials"]
        if runner_up is None:
            reasons.append("it is the only game found")
        elif runner_up.materials == self.materials and self.classes > runner_up.classes:
            reasons.append("the map has entities of this game")
        elif runner_up[:2] == self[:2] and self.version > runner_up.version:
            reasons.append("the map has this game's BSP version")
        return ", and ".join(reasons)


def fit(folder_name: str, materials: int, classes: Iterable[str], version: int) -> Fit:
    versions, own = _TRAITS.get(folder_name.lower(), ((), ""))
    return Fit(materials, len(set(own.split()).intersection(map(str.lower, classes))), version in versions, bool(own))


def material_paths(materials: Iterable[str]) -> list[str]:
    """The files that a game needs for these materials of a map."""
    names = (fold_path(name).removeprefix("materials/").removesuffix(".vmt") for name in materials)
    plain = (patched[1] if (patched := re.fullmatch(_PATCHED, name)) else name for name in names)
    return [f"materials/{name}.vmt" for name in dict.fromkeys(plain)]

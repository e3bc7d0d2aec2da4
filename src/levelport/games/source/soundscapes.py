"""Soundscapes: the sounds of a place, which a script lists and an entity brings into force."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from levelport.formats.source.keyvalues import Block
from levelport.formats.source.sound_scripts import Scripts, interval, middle, sound_level, waves
from levelport.games.source.entities import Keys, class_of, number
from levelport.games.source.sounds import Sounds
from levelport.games.source.space import FARTHEST
from levelport.level import Soundscape, Speaker

_CLASSES = ("env_soundscape", "env_soundscape_triggerable", "env_soundscape_proxy")
_MOST_COMMANDS = 64  # of one soundscape and those that it includes, which may include it
_MOST_WAVES = 4  # of one random choice; each becomes a speaker
_NOWHERE = -1


class _Inclusion(NamedTuple):
    """A script, and what the scripts that include it change."""

    script: Block
    volume: float = 1.0
    first_position: int = 0
    position: int = _NOWHERE
    """For all its sounds."""
    ambient_position: int = _NOWHERE
    """For those of its sounds that have none."""


def add_soundscapes(sounds: Sounds) -> None:
    level, all_keys = sounds.building.level, sounds.building.keys
    entities = [entity for entity, keys in enumerate(all_keys) if class_of(keys) in _CLASSES]
    tally = level.ledger["soundscapes"]
    settings = {entity: _add_soundscape(sounds, entity) for entity in entities}
    if not entities:
        return
    with sounds.reading_scripts():
        of_map = [f"scripts/soundscapes_{level.name}.txt"]
        scripts = Scripts(sounds.building.assets.find, "scripts/soundscapes_manifest.txt", of_map)
        for entity, keys in settings.items():
            if script := scripts.entry(keys.get("soundscape", "")):
                level.speakers += list(_speakers(sounds, scripts, script, entity, keys))
                tally.converted += 1
    tally.read = len(entities)
    tally.fail("its script is missing or damaged", tally.read - tally.converted)


def _add_soundscape(sounds: Sounds, entity: int) -> Keys:
    """Returns the keys that name its script and its positions, which a proxy borrows."""
    level, own = sounds.building.level, sounds.building.keys[entity]
    main = sounds.entity_named(own.get("mainsoundscapename", ""))
    keys = own if main is None else sounds.building.keys[main]
    radius = min(number(own, "radius", 128), FARTHEST)
    enabled = radius != 0 and not number(own, "startdisabled")  # without a radius, only a trigger starts it
    metres = max(radius, 0) * level.space.metres_per_unit
    level.soundscapes.append(Soundscape(level.entities[entity].id, keys.get("soundscape", ""), metres, enabled))
    return keys


def _speakers(sounds: Sounds, scripts: Scripts, script: Block, entity: int, keys: Keys) -> Iterator[Speaker]:
    soundscape = sounds.building.level.entities[entity].id
    for kind, command, within in _commands(scripts, script):
        position = _position(command, within)
        place = sounds.entity_named(keys.get(f"position{position}", ""))
        if position != _NOWHERE and place is None:
            continue  # as in the game
        level = 0 if place is None else sound_level(command)
        volume, pitch = middle(command, "volume", 1) * within.volume, middle(command, "pitch", 100)
        names = waves(command)[: _MOST_WAVES if kind == "playrandom" else 1]
        least, most = interval(command, "time", 10) if kind == "playrandom" else (0, 0)
        pause = max(least, 0) * len(names), max(most, 0) * len(names)  # together they are heard as often as one choice
        for name in names:
            speaker = sounds.speaker(entity if place is None else place, name, level, volume, pitch)
            yield structs.replace(speaker, pause=pause, soundscape=soundscape)


def _commands(scripts: Scripts, script: Block) -> Iterator[tuple[str, Block, _Inclusion]]:
    """Those that play a sound, from this script and all that it includes."""
    waiting, count = deque([_Inclusion(script)]), 0
    while waiting:
        within = waiting.popleft()
        for kind, command in within.script.blocks():
            if (count := count + 1) > _MOST_COMMANDS:
                return
            if kind in ("playlooping", "playrandom"):
                yield kind, command, within
            elif kind == "playsoundscape" and (included := scripts.entry(command.text("name"))):
                waiting.append(
                    _Inclusion(
                        included,
                        within.volume * middle(command, "volume", 1),
                        within.first_position + int(middle(command, "position", 0)),
                        _first(within.position, _numbered(command, "positionoverride", within)),
                        _first(within.ambient_position, _numbered(command, "ambientpositionoverride", within)),
                    )
                )


def _position(command: Block, within: _Inclusion) -> int:
    return _first(within.position, _numbered(command, "position", within), within.ambient_position)


def _numbered(command: Block, key: str, within: _Inclusion) -> int:
    """`random`, a place near the listener, is nowhere."""
    position = int(middle(command, key, _NOWHERE))
    return within.first_position + position if position >= 0 else _NOWHERE


def _first(*positions: int) -> int:
    return next((position for position in positions if position != _NOWHERE), _NOWHERE)

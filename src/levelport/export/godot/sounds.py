"""Sounds as `AudioStreamWAV` resources, and the nodes that play them."""

import copy
import math
from collections.abc import Sequence
from typing import Any

from levelport.core.errors import FormatError
from levelport.core.ledger import Ledger
from levelport.export.godot import binary, text
from levelport.export.godot.entities import Homes
from levelport.export.godot.library import Library
from levelport.export.godot.tree import Tree
from levelport.formats.wav import Wave, read_wav
from levelport.level import IDENTITY, Level, Speaker

_LOOP_FORWARD = 1
_NO_MUFFLING = 20500.0  # hertz; below it, Godot dulls a sound with its distance


def add_sounds(level: Level, library: Library) -> tuple[list[str | None], Ledger]:
    """The path of each sound that can be played, and a copy of the ledger that accounts for the others."""
    ledger, looped = copy.deepcopy(level.ledger), {speaker.sound for speaker in level.speakers}
    paths: list[str | None] = []
    for number, sound in enumerate(level.sounds):
        try:
            wave = read_wav(sound.name, sound.data)
        except FormatError as error:
            paths.append(None)
            ledger.note("unplayable-sound", f"{error}. It stays silent.", sound.name)
            if "sounds" in ledger.tallies and ledger["sounds"].converted:
                ledger["sounds"].converted -= 1
                ledger["sounds"].fail("not a PCM WAV file")
        else:
            paths.append(library.add("sounds", sound.name, ".res", _stream(wave, loops=number in looped)))
    return paths, ledger


def _stream(wave: Wave, *, loops: bool) -> bytes:
    frames, channels = wave.samples.shape
    properties = {
        "data": binary.byte_array(wave.samples.tobytes()),
        "format": binary.integer(wave.samples.itemsize - 1),
        "mix_rate": binary.integer(wave.rate),
        "stereo": binary.boolean(channels == 2),
    }
    if loops:
        properties |= {"loop_mode": binary.integer(_LOOP_FORWARD), "loop_end": binary.integer(frames)}
    return binary.BinaryResource().encode("AudioStreamWAV", properties)


def add_speakers(tree: Tree, homes: Homes, speakers: Sequence[Speaker], sounds: Sequence[str | None]) -> None:
    """A speaker without its sound keeps its node, for a sound of the user's own."""
    places = homes.placements([(speaker.entity, IDENTITY) for speaker in speakers]).texts()
    for speaker, at in zip(speakers, places, strict=True):
        path = None if speaker.sound is None else sounds[speaker.sound]
        decibels = 20 * math.log10(text.bounded(speaker.volume, 1e-4, 1e4))
        properties: dict[str, Any] = {"stream": tree.resource.external("AudioStream", path)} if path else {}
        properties |= {
            "volume_db": decibels,
            "max_db": decibels,
            "unit_size": text.bounded(speaker.full_volume_within, 0.01),
            "max_distance": text.bounded(speaker.range, 0),
            "pitch_scale": text.bounded(speaker.pitch, 0.01, 16),
            "autoplay": True,
            "attenuation_filter_cutoff_hz": _NO_MUFFLING,
            "script": tree.script("speaker"),
            "metadata/levelport_sound": speaker.sound_name,
        }
        tree.add(homes.path(speaker.entity), "Speaker", 'type="AudioStreamPlayer3D"', properties, at)

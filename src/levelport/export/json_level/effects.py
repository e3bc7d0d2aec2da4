"""Sounds and particles."""

from typing import Annotated

from msgspec import Meta, Struct

from levelport.export.json_level.values import Number, Pair, TransformRecord, Triple, record_of, transform_record
from levelport.export.report import Count
from levelport.level import Emitter, Sound


class SoundRecord(Struct):
    """A WAV, MP3 or Ogg file."""

    name: str
    byte_count: Count


class SpeakerRecord(Struct):
    """Plays a sound at an entity."""

    entity: str
    sound_name: str
    sound: Annotated[int | None, Meta(description="By index; null when it was not found.")]
    volume: Number
    pitch: Number
    full_volume_within: Number
    range: Annotated[Number, Meta(description="0 is heard everywhere.")]
    loops: bool
    enabled: Annotated[bool, Meta(description="It plays when the level starts.")]
    pause: Annotated[Pair, Meta(description="The least and most seconds of silence between repeats.")]
    soundscape: Annotated[str | None, Meta(description="It plays only while this entity's soundscape is in force.")]


class SoundscapeRecord(Struct):
    """Comes into force when the listener is within its radius and nearer to it than to any other, and stays so."""

    entity: str
    name: str
    radius: Annotated[Number, Meta(description="0 is without limit.")]
    enabled: bool


class EmitterRecord(Struct):
    """Sends out squares that face the camera, or copies of a mesh. A pair is the least and most of a random value."""

    entity: str
    name: str
    material: int
    count: Annotated[int, Meta(description="Particles alive at once.")]
    lifetime: Pair
    size: Annotated[Pair, Meta(description="Metres along a side; for a mesh, its scale.")]
    transform: Annotated[TransformRecord, Meta(description="Relative to the entity. The vectors are in this frame.")]
    start: tuple[Triple, Triple]
    velocity: tuple[Triple, Triple]
    acceleration: Triple
    spin: Annotated[Pair, Meta(description="Turns per second.")]
    colours: Annotated[
        tuple[tuple[Number, tuple[Number, Number, Number, Number]], ...],
        Meta(description="Times in a particle's life, from 0 to 1, each with a colour and alpha."),
    ]
    sizes: Annotated[tuple[Pair, ...], Meta(description="Such times, each with a factor of the size.")]
    frames: Annotated[tuple[int, int], Meta(description="Columns and rows of pictures in the texture.")]
    random_frame: bool
    mesh: int | None
    repeats: bool
    enabled: bool
    in_sky: bool


def sound_record(sound: Sound) -> SoundRecord:
    return SoundRecord(sound.name, len(sound.data))


def emitter_record(emitter: Emitter) -> EmitterRecord:
    return record_of(EmitterRecord, emitter, transform=transform_record(emitter.transform))

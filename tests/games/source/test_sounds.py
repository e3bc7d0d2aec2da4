"""Ambient sounds and soundscapes."""

import struct

import pytest

from levelport.core.ledger import Origin
from support.vbsp import MapBuilder

FORMAT = b"fmt " + struct.pack("<I2H2I2H", 16, 1, 1, 8000, 8000, 1, 8)
ONCE = b"RIFF\0\0\0\0WAVE" + FORMAT + b"data\3\0\0\0abc\0"
LOOP = ONCE + b"cue \4\0\0\0\0\0\0\0"
METRES = 0.01905


def with_sounds():
    b = MapBuilder()
    b.pack("Sound/Air/Hum.wav", LOOP)
    b.pack("sound/bell.wav", ONCE)
    return b


def test_an_ambient_sound_plays_its_file(load):
    b = with_sounds()
    b.entity("ambient_generic", message=")#air\\HUM.wav", health=5, pitch=50, radius=1000)
    b.entity("ambient_generic", message="air/hum.wav", spawnflags=1, SourceEntityName="Radio")
    b.entity("ambient_generic", message="absent.mp3", targetname="radio")
    level = load(b)
    near, everywhere, absent = level.speakers
    assert [bytes(sound.data) for sound in level.sounds] == [LOOP]
    assert (near.sound, near.volume, near.pitch) == (0, 0.5, 0.5)
    assert (near.full_volume_within, near.range) == pytest.approx((100 * METRES, 2000 * METRES))
    assert (everywhere.entity, everywhere.range, absent.sound) == ("3", 0, None)
    assert level.ledger.assets["sounds"]["air/hum.wav"].origin is Origin.PACKED
    assert (level.ledger["sounds"].read, level.ledger["sounds"].converted) == (2, 1)


@pytest.mark.parametrize(
    ("name", "flags", "loops", "enabled"),
    [("air/hum", 0, True, True), ("air/hum", 16, True, False), ("air/hum", 32, False, False), ("bell", 0, False, True)],
)
def test_what_starts_with_the_map_and_what_repeats(load, name, flags, loops, enabled):
    b = with_sounds()
    b.entity("ambient_generic", message=f"{name}.wav", spawnflags=flags)
    assert [(speaker.loops, speaker.enabled) for speaker in load(b).speakers] == [(loops, enabled)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("path", ["scripts/town.txt", "maps/map_level_sounds.txt"])
def test_a_sound_script_names_the_file(load, path, encoding):
    b = with_sounds()
    b.pack("scripts/game_sounds_manifest.txt", 'game_sounds_manifest { precache_file "Scripts\\Town.txt" }')
    script = '"Town.Bell"\r\n{ volume "0.4, 0.6" pitch PITCH_HIGH soundlevel SNDLVL_80dB rndwave { wave ^bell.wav } }'
    b.pack(path, script.encode(encoding))
    b.entity("ambient_generic", message="town.BELL")
    (speaker,) = load(b).speakers
    assert (speaker.sound_name, speaker.sound, speaker.volume, speaker.pitch) == ("bell.wav", 0, 0.5, 1.2)
    assert speaker.full_volume_within == pytest.approx(360 * METRES)


def test_a_soundscape_plays_what_it_includes_at_its_positions(load):
    b = with_sounds()
    b.pack("scripts/soundscapes_manifest.txt", "soundscapes_manifest { file scripts/common.txt }")
    b.pack("scripts/common.txt", "bells { playrandom { time 5,9 position 1 rndwave { wave bell.wav wave b.wav } } }")
    b.pack(
        "scripts/soundscapes_map.txt",
        """Town { dsp 1  playlooping { volume .3 wave air/hum.wav }  playlooping { position 5 wave air/hum.wav }
                  playsoundscape { name Bells volume .5 position 1 } }""",
    )
    b.entity("env_soundscape", targetname="main", soundscape="town", radius=-1, position2="tower")
    b.entity("info_target", targetname="Tower")
    b.entity("env_soundscape_proxy", MainSoundscapeName="main", radius=100, StartDisabled=1)
    b.entity("env_soundscape", soundscape="absent")
    level = load(b)
    assert [(each.entity, each.name, each.radius, each.enabled) for each in level.soundscapes[:2]] == [
        ("1", "town", 0, True),
        ("3", "town", pytest.approx(100 * METRES), False),
    ]
    heard = [(s.entity, s.sound_name, s.volume, s.pause, s.range > 0) for s in level.speakers if s.soundscape == "1"]
    assert heard == [
        ("1", "air/hum.wav", 0.3, (0, 0), False),
        ("2", "bell.wav", 0.5, (10, 18), True),
        ("2", "b.wav", 0.5, (10, 18), True),
    ]
    assert (len(level.speakers), level.ledger["soundscapes"].converted) == (6, 2)


@pytest.mark.parametrize("script", ["a { playsoundscape { name a } playsoundscape { name a } }", "a {" * 999])
def test_a_script_without_end_costs_only_itself(load, script):
    b = with_sounds()
    b.pack("scripts/soundscapes_map.txt", script)
    b.entity("env_soundscape", soundscape="a")
    b.entity("env_soundscape", soundscape="b")
    b.entity("ambient_generic", message="bell.wav")
    level = load(b)
    assert ([speaker.sound for speaker in level.speakers], len(level.soundscapes)) == ([0], 2)

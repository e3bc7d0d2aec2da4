import io
import struct
import wave

from levelport.formats.thief.resources import find_sounds
from support.thief.resources import damaged_copies


def wav(samples):
    stream = io.BytesIO()
    with wave.open(stream, "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(samples)
    return stream.getvalue()


def page(flags, body):
    lacing = bytes([255] * (len(body) // 255) + [len(body) % 255])
    return struct.pack("<4s2B20xB", b"OggS", 0, flags, len(lacing)) + lacing + body


def named(name, metafile, offset, size):
    return struct.pack("<I", len(name)) + name + struct.pack("<4I", metafile << 29 | offset, size, 0, 0)


OGG = page(2, b"\1vorbis") + page(0, wav(b"not a sound of its own") * 9) + page(4, b"end")
WAV = wav(page(2, b"nor is this one."))


def test_sounds_are_found_by_their_headers():
    sounds = find_sounds(b"head" + WAV + OGG + OGG + b"gap" + WAV)
    assert [(sound.kind, sound.data) for sound in sounds] == [("wav", WAV), ("ogg", OGG), ("ogg", OGG), ("wav", WAV)]
    assert (sounds[0].offset, sounds[0].name) == (4, "")


def test_a_name_counts_only_with_the_offset_and_size_of_a_sound():
    records = named(b"wrong", 2, 200, 7) + named(b"step.wav", 2, 200, len(WAV)) + named(b"talk\0", 3, 0, len(OGG))
    database = records.ljust(200, b"\0") + WAV
    assert [sound.name for sound in find_sounds(database)] == ["step.wav"]
    assert [sound.name for sound in find_sounds(OGG + OGG, database)] == ["talk", ""]


def test_a_broken_sound_does_not_swallow_the_next():
    endless, unfinished = b"RIFF\xff\xff\xff\xff" + wav(b"ab")[8:], page(2, b"\1vorbis")
    assert [sound.data for sound in find_sounds(endless + unfinished + OGG)] == [endless, unfinished, OGG]


def test_damage_gives_sounds_that_do_not_overlap():
    for data in damaged_copies(named(b"a", 2, 21, len(WAV)) + WAV + OGG):
        edges = [edge for sound in find_sounds(data) for edge in (sound.offset, sound.offset + len(sound.data))]
        assert [*edges, len(data)] == sorted([*edges, len(data)])

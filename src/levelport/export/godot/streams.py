"""A sound file as one of Godot's audio streams. MP3 and Ogg Vorbis stay compressed."""

import struct
from collections.abc import Iterator

from levelport.core.binary import Span
from levelport.core.errors import UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.export.godot import binary
from levelport.formats.wav import Wave, mp3_inside, read_wav
from levelport.level import Sound

_LOOP_FORWARD = 1
_MP3_SEARCH = 1 << 16  # bytes after the tag in which the first frame must begin
# By whether it is MPEG 1: a layer 3 frame's samples, and its kilobits per second by their index.
_MP3_FRAMES = {
    True: (1152, (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)),
    False: (576, (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)),
}
_MP3_RATES = {3: (44100, 48000, 32000, 0), 2: (22050, 24000, 16000, 0), 0: (11025, 12000, 8000, 0), 1: (0,) * 4}
_OGG_PAGE = struct.Struct("<4s2xqI8xB")
_VORBIS_HEADERS = (b"\1vorbis", b"\3vorbis", b"\5vorbis")


def encode_stream(sound: Sound, *, loops: bool) -> bytes:
    """The kind of file comes from its content. One that Godot cannot play raises `FormatError`."""
    start = bytes(sound.data[:4])
    if start == b"OggS":
        return _ogg(Span(sound.name, "Ogg file", sound.data), bytes(sound.data), loops)
    mp3 = mp3_inside(sound.name, sound.data) if start == b"RIFF" else sound.data
    if mp3 is None:
        return _wav(read_wav(sound.name, sound.data), loops)
    properties = {"data": binary.byte_array(_mp3_frames(sound.name, mp3)), "loop": binary.boolean(loops)}
    return binary.BinaryResource().encode("AudioStreamMP3", properties)


def _wav(wave: Wave, loops: bool) -> bytes:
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


def _mp3_frames(file: str, data: Bytes) -> Bytes:
    """From the first of three frames in a row. What comes before is a tag, which can hold a whole picture."""
    tag = 0
    if data[:3] == b"ID3":
        tag = 10 + sum((byte & 0x7F) << shift for byte, shift in zip(data[6:10], (21, 14, 7, 0), strict=False))
    window, at = bytes(data[tag : tag + _MP3_SEARCH]), -1
    while (at := window.find(b"\xff", at + 1)) >= 0:
        end = tag + at
        for _ in range(3):
            if not (size := _mp3_frame_size(bytes(data[end : end + 3]))) or (end := end + size) > len(data):
                break
        else:
            return data[tag + at :]
    raise UnsupportedFormatError(f"{file}: this is not a WAV, MP3 or Ogg file")


def _mp3_frame_size(header: bytes) -> int:
    """0 for what is not a frame of layer 3."""
    if len(header) < 3 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version = header[1] >> 3 & 3
    samples, kilobits = _MP3_FRAMES[version == 3]
    bits, rate = kilobits[header[2] >> 4] * 1000, _MP3_RATES[version][header[2] >> 2 & 3]
    return samples // 8 * bits // rate + (header[2] >> 1 & 1) if bits and rate else 0


def _ogg(span: Span, data: bytes, loops: bool) -> bytes:
    pages = list(_ogg_pages(data))
    packets = [packet for _, page in pages for packet in page]
    if not packets or not packets[0].startswith(_VORBIS_HEADERS[0]):
        raise UnsupportedFormatError(f"{span.file}: this Ogg file holds no Vorbis sound")
    if len(packets) < 4 or len(packets[0]) < 30 or not all(map(bytes.startswith, packets, _VORBIS_HEADERS)):
        raise span.error(0, "it ends or is damaged before its first samples")
    channels, rate = struct.unpack_from("<BI", packets[0], 11)
    if not channels or not rate:
        raise span.error(0, f"it has {channels} channels at {rate} Hz")
    resource = binary.BinaryResource()
    sequence = {
        "packet_data": binary.array([binary.array([binary.byte_array(one) for one in page]) for _, page in pages]),
        "granule_positions": binary.int64_array([max(samples, 0) for samples, _ in pages]),
        "sampling_rate": binary.integer(rate),
    }
    properties = {"packet_sequence": resource.internal("OggPacketSequence", sequence), "loop": binary.boolean(loops)}
    return resource.encode("AudioStreamOggVorbis", properties)


def _ogg_pages(data: bytes) -> Iterator[tuple[int, list[bytes]]]:
    """Of the first stream: the samples up to each page's end, and the packets that end on it. Stops at any damage."""
    at, first_stream, pieces = 0, None, []
    while at + _OGG_PAGE.size <= len(data):
        mark, samples, stream, count = _OGG_PAGE.unpack_from(data, at)
        sizes = data[at + _OGG_PAGE.size : at + _OGG_PAGE.size + count]
        at += _OGG_PAGE.size + count
        if mark != b"OggS" or at + sum(sizes) > len(data):
            return
        first_stream = stream if first_stream is None else first_stream
        if stream != first_stream:
            at += sum(sizes)
            continue
        packets = []
        for size in sizes:
            pieces.append(data[at : at + size])
            at += size
            if size < 255:
                packets.append(b"".join(pieces))
                pieces.clear()
        if any(packets):
            yield samples, list(filter(None, packets))

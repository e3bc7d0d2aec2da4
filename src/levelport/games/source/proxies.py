"""The material proxies that move or animate a base texture at a steady rate."""

import math

from levelport.formats.source.vmt import Vmt, pair, uv_matrix
from levelport.level.materials import UvTransform
from levelport.level.space import Vector2

_TRANSFORM = "$basetexturetransform"
_USUAL_FRAME_RATE = 15


def uv_motion(vmt: Vmt) -> tuple[UvTransform, Vector2]:
    """The base texture's transform, and its speed in repeats per second. A proxy replaces the stored transform."""
    for kind, settings in reversed(vmt.proxies):
        if kind == "texturescroll" and _variable(settings, "texturescrollvar") in (_TRANSFORM, "$basetextureoffset"):
            rate = _value(vmt, settings, "texturescrollrate", 1)[0]
            angle = math.radians(_value(vmt, settings, "texturescrollangle", 0)[0])
            speed = round(rate * math.cos(angle), 9) + 0.0, round(rate * math.sin(angle), 9) + 0.0
            return uv_matrix((0, 0), _value(vmt, settings, "texturescale", 1), 0, (0, 0)), speed
        if kind == "texturetransform" and _variable(settings, "resultvar") == _TRANSFORM:
            centre, scale = _value(vmt, settings, "centervar", 0.5), _value(vmt, settings, "scalevar", 1)
            degrees, shift = _value(vmt, settings, "rotatevar", 0)[0], _value(vmt, settings, "translatevar", 0)
            return uv_matrix(centre, scale, degrees, shift), _ramps(vmt, _variable(settings, "translatevar"))
    return vmt.transform(_TRANSFORM), (0.0, 0.0)


def frame_rate(vmt: Vmt) -> float:
    """Of the base texture, in frames per second; 0 when it stands still."""
    for kind, settings in vmt.proxies:
        if kind == "animatedtexture" and _variable(settings, "animatedtexturevar") == "$basetexture":
            return max(_value(vmt, settings, "animatedtextureframerate", _USUAL_FRAME_RATE)[0], 0)
    return 0.0


def _ramps(vmt: Vmt, variable: str) -> Vector2:
    """How fast the two parts of a vector grow."""
    rates = {
        _variable(settings, "resultvar"): _value(vmt, settings, "rate", 1)[0]
        for kind, settings in vmt.proxies
        if kind == "linearramp" and variable
    }
    both = rates.get(variable, 0.0)
    return rates.get(f"{variable}[0]", both), rates.get(f"{variable}[1]", both)


def _variable(settings: dict[str, str], key: str) -> str:
    return settings.get(key, "").strip().lower()


def _value(vmt: Vmt, settings: dict[str, str], key: str, default: float) -> Vector2:
    """A setting is a value, or the name of a parameter that holds one."""
    text = _variable(settings, key)
    return pair(vmt.parameters.get(text, "") if text.startswith("$") else text, default)

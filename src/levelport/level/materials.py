"""What surfaces look like."""

from enum import StrEnum

from msgspec import Struct

from levelport.core.images import Image
from levelport.level.space import Colour


class Texture(Struct, frozen=True):
    name: str
    image: Image
    clamp_u: bool = False
    clamp_v: bool = False


class Blend(StrEnum):
    """How a surface meets what is behind it."""

    OPAQUE = "opaque"
    MASK = "mask"
    ALPHA = "alpha"
    ADD = "add"
    MULTIPLY = "multiply"


class Material(Struct, frozen=True):
    name: str
    colour: Colour = (1.0, 1.0, 1.0)
    """Multiplies the texture, or stands alone."""
    opacity: float = 1.0
    texture: int | None = None
    """An index into `Level.textures`."""
    second_texture: int | None = None
    """Mixed in by the alpha of the mesh's vertex colours: 0 shows `texture`, 255 shows this."""
    blend: Blend = Blend.OPAQUE
    mask_threshold: float = 0.5
    two_sided: bool = False
    unlit: bool = False
    """Shows its own colour, whatever the light."""
    found: bool = True
    """False when the game's material or its texture was missing, and this stands in for it."""

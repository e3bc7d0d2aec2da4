"""A level's share of the generated textures. Each is added once, whatever the number of its tints."""

from functools import cached_property
from pathlib import Path

from levelport.level import Colour, Level, Texture
from levelport.passes.stand_ins.pictures import Picture, picture, pictures_folder
from levelport.rules.textures import Generic

_TABLES_PLAYER = 1.3716  # metres: the tables' sizes suit a level in which 16 units are a foot, and a player is 72 high


class Wardrobe:
    def __init__(self, level: Level) -> None:
        self.scale = level.player.height / _TABLES_PLAYER
        """Of the sizes in the tables. Things are built to fit the player, at whichever scale a level is converted."""
        self._textures = level.textures
        self._numbers: dict[str, int] = {}

    def texture(self, generic: Generic) -> int:
        return self._number(generic, "")

    def normals(self, generic: Generic) -> int:
        return self._number(generic, "_normal")

    def tint(self, generic: Generic, average: Colour) -> Colour:
        """What gives the texture this average."""
        red, green, blue = self._picture(generic).average
        return average[0] / red, average[1] / green, average[2] / blue

    @cached_property
    def _folder(self) -> Path:
        return pictures_folder()

    def _picture(self, generic: Generic) -> Picture:
        return picture(generic.picture, self._folder)

    def _number(self, generic: Generic, suffix: str) -> int:
        name = f"stand-in/{generic.picture}{suffix}"
        if name not in self._numbers:
            own = self._picture(generic)
            self._numbers[name] = len(self._textures)
            self._textures.append(Texture(name, own.normals if suffix else own.image))
        return self._numbers[name]

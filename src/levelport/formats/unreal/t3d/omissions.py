"""The manifest of what a saveable T3D leaves out."""

from collections import Counter
from typing import Literal, TypeAlias

from msgspec import Struct

from levelport.core.documents import DocumentFormat
from levelport.core.text import counted, printable

Step: TypeAlias = Literal["Import", "Build Geometry", "Build Lighting", "Build Paths"]


class Omission(Struct, frozen=True, gc=False):
    """One reference that is not in the text."""

    actor: str
    property: str
    """`PathList(2)`; `SpriteEmitter0.Texture` in an inlined object; `Polygon(3).Texture` in a brush."""
    object: str
    """Its path in the source package."""
    object_class: str
    disposition: Literal["rebuilt", "by-hand"]
    step: Step | None
    """What rebuilds it in the editor."""


class Omissions(Struct, frozen=True):
    """The references that were dropped from a map's T3D text so that the editor can save what it imports."""

    package: str
    """The source map."""
    omissions: tuple[Omission, ...]
    borrowed: tuple[str, ...]
    """The meshes, materials and sounds that stay in the source package. The new map needs that package for them."""

    def log(self) -> str:
        """For people: what to do comes first."""
        by_hand = [item for item in self.omissions if item.step is None]
        lines = [f"{self.package}: {counted(len(self.omissions), 'reference')} left out of the T3D text", ""]
        lines += [f"To be placed by hand ({len(by_hand):,})", *map(_entry, by_hand), ""]
        lines += [f"Still needed from {self.package} ({len(self.borrowed):,})"]
        lines += [*(f"  {name}" for name in self.borrowed), ""]
        for step, count in sorted(Counter(item.step for item in self.omissions if item.step).items()):
            lines += [f"Rebuilt by the editor: {step} ({count:,})"]
            lines += [*(_entry(item) for item in self.omissions if item.step == step), ""]
        return "\n".join(map(printable, lines))


OMISSIONS = DocumentFormat("levelport-t3d-omissions", 1, Omissions)


def _entry(item: Omission) -> str:
    return f"  {item.actor}.{item.property}: {item.object_class} {item.object}"

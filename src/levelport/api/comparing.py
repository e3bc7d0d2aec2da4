"""Comparing two maps."""

import re
from collections.abc import Iterable
from typing import Unpack

from msgspec import structs

from levelport.analysis.comparison import Comparison, Habits, PropertyChange, compare
from levelport.api.options import Finding, PathLike, as_names
from levelport.api.reading import load
from levelport.core.documents import DocumentFormat
from levelport.export.json_level.values import plain_value
from levelport.level import Level, Property

DIFF = DocumentFormat("levelport-diff", 1, Comparison)


def _is_brush_model(item: Property) -> bool:
    """`*12` is the twelfth brush entity. Its shape is compared instead."""
    return item.name.lower() == "model" and re.fullmatch(r"\*\d+", str(item.value)) is not None


_HABITS = {"source": Habits("hammerid", _is_brush_model)}


def diff(
    before: PathLike | Level,
    after: PathLike | Level,
    *,
    map_name: str | None = None,
    ignore: Iterable[str] = (),
    **finding: Unpack[Finding],
) -> Comparison:
    """What differs between two maps, or two levels that `load` gave: counts, classes, entities and properties.

    Properties that are named in `ignore` are not compared. Values have the forms of the level document.

    >>> for change in levelport.diff("de_rats_b1.bsp", "de_rats_b2.bsp", ignore=["hammerid"]).changed:
    ...     print(change.after.name, [item.name for item in change.properties])
    """
    old, new = (
        item if isinstance(item, Level) else load(item, map_name=map_name, stand_ins=False, **finding)
        for item in (before, after)
    )
    found = compare(old, new, ignore=as_names(ignore), habits=_HABITS.get(old.provenance.engine))
    changed = [structs.replace(item, properties=[*map(_plain, item.properties)]) for item in found.changed]
    first, second = (item.provenance.file if isinstance(item, Level) else str(item) for item in (before, after))
    return structs.replace(found, before=first, after=second, changed=changed)


def _plain(change: PropertyChange) -> PropertyChange:
    return structs.replace(change, before=plain_value(change.before), after=plain_value(change.after))

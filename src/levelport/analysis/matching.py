"""Which entity of one level is which of another."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

_MOST_PAIRS = 250_000  # of one class, when comparing each with each; beyond, the levels are hardly related


class Traits(NamedTuple):
    """What an entity is known by. Text is in lower case, and empty where there is none."""

    lasting_id: str
    """An id that the entity keeps when others come and go. With one, nothing else counts."""
    editor_id: str
    """Such an id that can be missing, repeated or given anew."""
    class_name: str
    name: str
    place: Hashable
    facts: frozenset[Hashable]
    """All of its properties."""


_Key = Callable[[Traits], Hashable]

# From the surest sign to the weakest. None is no sign.
_KEYS: tuple[_Key, ...] = (
    lambda item: (item.class_name, item.name, item.place, item.facts),
    lambda item: (item.class_name, item.editor_id, item.place) if item.editor_id else None,
    lambda item: (item.class_name, item.name, item.place) if item.name else None,
    lambda item: (item.class_name, item.editor_id, item.name) if item.editor_id else None,
    lambda item: (item.class_name, item.name, item.place),
    lambda item: (item.class_name, item.editor_id) if item.editor_id else None,
    lambda item: (item.class_name, item.name) if item.name else None,
    lambda item: (item.class_name, item.place),
)


def match(before: Sequence[Traits], after: Sequence[Traits]) -> dict[int, int]:
    """For each index of `before` that has a counterpart, its index in `after`."""
    pairs = _by_key(dict(enumerate(before)), dict(enumerate(after)), lambda item: item.lasting_id or None)
    old, new = ({n: item for n, item in enumerate(side) if not item.lasting_id} for side in (before, after))
    for key in _KEYS:
        pairs |= _by_key(old, new, key)
    return pairs | _by_likeness(old, new)


def _by_key(old: dict[int, Traits], new: dict[int, Traits], key: _Key) -> dict[int, int]:
    """Pairs those with equal keys in their order, and takes them out of both sides."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for number, item in new.items():
        if (sign := key(item)) is not None:
            waiting[sign].append(number)
    pairs = {number: queue.popleft() for number, item in old.items() if (queue := waiting.get(key(item)))}
    for first, second in pairs.items():
        del old[first], new[second]
    return pairs


def _by_likeness(old: dict[int, Traits], new: dict[int, Traits]) -> dict[int, int]:
    """Entities that were moved: those of one class that share at least half of their properties, the closest first."""
    by_class = defaultdict(list)
    for number, item in new.items():
        by_class[item.class_name].append(number)
    counts = Counter(item.class_name for item in old.values())
    candidates = []
    for first, item in old.items():
        others = by_class[item.class_name]
        for second in others if counts[item.class_name] * len(others) <= _MOST_PAIRS else ():
            other = new[second]
            likeness = len(item.facts & other.facts) / max(len(item.facts), len(other.facts), 1)
            if likeness >= 0.5 and not (item.editor_id and other.editor_id):  # the editor tells these two apart
                candidates.append((-likeness, first, second))
    pairs: dict[int, int] = {}
    taken = set()
    for _, first, second in sorted(candidates):
        if first not in pairs and second not in taken:
            pairs[first] = second
            taken.add(second)
    return pairs

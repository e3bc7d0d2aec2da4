"""What an entity's node is called, before a target makes that valid."""

from levelport.level import Entity

DEEPEST_FOLDER = 32
"""Folders below that many are merged: engines walk their trees by recursion."""


def given_name(entity: Entity) -> str:
    """Its label, or an id that is a name. Empty for an entity that only has a number."""
    return entity.label or ("" if entity.id.lstrip("-").isdigit() else entity.id)

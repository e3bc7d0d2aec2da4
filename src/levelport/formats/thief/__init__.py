"""Thief: Deadly Shadows, as records in the engine's own names and units.

`package` reads maps, script packages and archetypes, `resources` the bundles, and `strings` the string tables and
books. Each is imported when it is needed.
"""

from levelport.formats.thief.kinds import FileKind, kind_of
from levelport.formats.thief.summary import is_thief_package

__all__ = ["FileKind", "is_thief_package", "kind_of"]

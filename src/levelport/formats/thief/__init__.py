"""Thief: Deadly Shadows, as records in the engine's own names and units.

`package` reads maps, script packages and archetypes, `resources` the bundles, and `strings` the string tables and
books. Each is imported when it is needed.
"""

from levelport.formats.thief.summary import is_thief_package

__all__ = ["is_thief_package"]

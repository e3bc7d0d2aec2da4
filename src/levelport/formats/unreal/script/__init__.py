"""The declarations in UnrealScript source, as written. Code is skipped, and no type name is looked up.

One grammar covers Unreal Engine 1 and 2 and Thief: Deadly Shadows.
"""

from levelport.formats.unreal.script.declarations import Enumeration, Script, Structure, TypeName, Variable
from levelport.formats.unreal.script.parser import parse_script

__all__ = ["Enumeration", "Script", "Structure", "TypeName", "Variable", "parse_script"]

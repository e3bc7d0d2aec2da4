"""What classes declare and a map does not store: super classes, types, enum labels and default values.

>>> schema = builtin_schema(2)
>>> schema.is_a("SpotLight", "Light"), schema.defaults("SpotLight").number("LightRadius")
(True, 64.0)
"""

from levelport.formats.unreal.schema.lookup import Schema, builtin_schema
from levelport.formats.unreal.schema.table import Field

__all__ = ["Field", "Schema", "builtin_schema"]

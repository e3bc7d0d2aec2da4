"""The `levelport-level` document: a whole level but its bulk arrays, which appear as counts and bounds.

The records are a published format. They repeat the model's fields on purpose: the model is free to change.
"""

from levelport.export.json_level.document import LEVEL, encode_level

__all__ = ["LEVEL", "encode_level"]

"""Finding the files of a Source map: in the map, beside it, and in installed games."""

from levelport.assets.source.finding import MapHints, SourceAssets, find_assets

__all__ = ["MapHints", "SourceAssets", "find_assets"]

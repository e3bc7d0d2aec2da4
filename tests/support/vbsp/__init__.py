"""Writes small VBSP maps for tests and for the example. Start at `MapBuilder`."""

from support.vbsp.builder import MapBuilder
from support.vbsp.container import cut_lump, lump_bytes, lump_file, packed_files, replace_lump

__all__ = ["MapBuilder", "cut_lump", "lump_bytes", "lump_file", "packed_files", "replace_lump"]

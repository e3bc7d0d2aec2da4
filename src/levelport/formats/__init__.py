"""Bytes to records and back, in each format's own names and units."""

"""Helpers that know nothing of any engine, and import nothing else of levelport."""

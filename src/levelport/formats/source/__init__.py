"""The files of Valve's Source engine."""

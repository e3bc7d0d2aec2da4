"""Makes the files of Thief: Deadly Shadows for tests. It shares no code with the readers."""

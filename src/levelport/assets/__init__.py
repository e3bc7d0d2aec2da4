"""Finding maps, and the files that they refer to."""

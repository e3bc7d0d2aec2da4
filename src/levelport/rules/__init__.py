"""Tables that people review and edit: what stands in for a texture, a model or a sky of a given name."""

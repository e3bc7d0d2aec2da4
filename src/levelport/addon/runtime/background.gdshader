// A background of one colour. Once there is fog, Forward+ draws an environment's own background colour too dark.
shader_type sky;

#include "res://addons/levelport/runtime/colour_space.gdshaderinc"

uniform vec3 colour : source_color;

void sky() {
	COLOR = to_renderer(from_renderer(colour));
}

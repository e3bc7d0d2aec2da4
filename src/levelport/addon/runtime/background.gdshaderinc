// An environment's background. Once there is fog, Forward+ draws an environment's own background colour too dark.

#include "res://addons/levelport/runtime/colour_space.gdshaderinc"
#include "res://addons/levelport/runtime/heavens.gdshaderinc"

void sky() {
	COLOR = to_renderer(heavens(EYEDIR));
}

// A surface that hides what is behind it and shows the sky. LP_BACKDROP spreads it over the far end of the view.

#include "res://addons/levelport/runtime/colour_space.gdshaderinc"
#include "res://addons/levelport/runtime/heavens.gdshaderinc"

render_mode unshaded, fog_disabled;
#if defined(LP_TWO_SIDED) || defined(LP_BACKDROP)
render_mode cull_disabled;
#endif

// From the world's axes to the level's, as its Materials node sets it.
uniform mat3 into_level = mat3(1.0);
// The level's Sky node sets these two. At 0 there is no picture, as in the editor and in a level without scenery.
uniform float picture_energy = 0.0;
uniform sampler2D picture : source_color, filter_linear, repeat_disable;

void vertex() {
#ifdef LP_BACKDROP
	// A few steps of the depth buffer short of its end, where Godot would paint its own background over it.
	POSITION = vec4(VERTEX.xy * 2.0, mix(CLIP_SPACE_FAR, 1.0, 0.0000003), 1.0);
#else
	VERTEX *= IN_SHADOW_PASS ? 0.0 : 1.0; // a sun shines through the sky
#endif
}

void fragment() {
	if (picture_energy > 0.0) {
		ALBEDO = to_renderer(from_renderer(textureLod(picture, SCREEN_UV, 0.0).rgb) * picture_energy);
	} else {
		ALBEDO = to_renderer(heavens(into_level * (mat3(INV_VIEW_MATRIX) * -VIEW)));
	}
}

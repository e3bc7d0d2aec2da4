// A surface that hides what is behind it and shows the sky. LP_BACKDROP spreads it over the far end of the view.

#include "res://addons/levelport/runtime/colour_space.gdshaderinc"

render_mode unshaded, fog_disabled;
#if defined(LP_TWO_SIDED) || defined(LP_BACKDROP)
render_mode cull_disabled;
#endif

// Shown in the editor, and in a level without scenery.
uniform vec4 colour : source_color = vec4(0.0, 0.0, 0.0, 1.0);
// The level's Sky node sets these two.
uniform bool has_picture = false;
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
	ALBEDO = to_renderer(from_renderer(has_picture ? texture(picture, SCREEN_UV).rgb : colour.rgb));
}

// The one surface shader of converted levels. A material's shader defines some of these, then includes this file:
//   LP_MASK, LP_ALPHA, LP_ADD, LP_MULTIPLY   how it meets what is behind it; opaque without any
//   LP_LIGHTMAP, LP_UNLIT                    where its light comes from; lamps without either
//   LP_SECOND_TEXTURE                        mixed in where the vertex colour's alpha is below 1
//   LP_TWO_SIDED, LP_CLAMP_U, LP_CLAMP_V

#include "res://addons/levelport/runtime/colour_space.gdshaderinc"

render_mode specular_disabled, diffuse_lambert;
#ifdef LP_TWO_SIDED
render_mode cull_disabled;
#endif
#if defined(LP_UNLIT) || defined(LP_MULTIPLY)
render_mode unshaded;
#endif
#ifdef LP_LIGHTMAP
render_mode ambient_light_disabled; // the lightmap holds it already
#endif
#ifdef LP_ADD
render_mode blend_add;
#endif
#ifdef LP_MULTIPLY
render_mode blend_mul;
#endif

uniform vec4 colour : source_color = vec4(1.0);
uniform sampler2D base_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic;
#ifdef LP_SECOND_TEXTURE
uniform sampler2D second_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic;
#endif
#ifdef LP_MASK
uniform float mask_threshold : hint_range(0.0, 1.0) = 0.5;
#endif
#ifdef LP_LIGHTMAP
uniform sampler2D lightmap : hint_default_white, filter_linear, repeat_disable;
uniform float lightmap_energy : hint_range(0.0, 8.0) = 1.0;
#endif

// A sampler repeats both ways or neither, so one way is clamped here, half a texel inside the edge.
vec2 clamped(vec2 uv) {
#if defined(LP_CLAMP_U) || defined(LP_CLAMP_V)
	vec2 margin = 0.5 / vec2(textureSize(base_texture, 0));
#endif
#ifdef LP_CLAMP_U
	uv.x = clamp(uv.x, margin.x, 1.0 - margin.x);
#endif
#ifdef LP_CLAMP_V
	uv.y = clamp(uv.y, margin.y, 1.0 - margin.y);
#endif
	return uv;
}

void fragment() {
	vec4 texel = texture(base_texture, clamped(UV));
#ifdef LP_SECOND_TEXTURE
	texel = mix(texture(second_texture, UV), texel, COLOR.a);
#endif
	vec3 albedo = from_renderer(texel.rgb) * from_renderer(colour.rgb);
	ALBEDO = to_renderer(albedo);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
#ifdef LP_LIGHTMAP
	// As emission, so that a game's own lamps still add to it. The level's lamps leave this render layer out.
	EMISSION = to_renderer(albedo * texture(lightmap, UV2).rgb * lightmap_energy);
#endif
#if defined(LP_MASK) || defined(LP_ALPHA)
	ALPHA = texel.a * colour.a;
#endif
#ifdef LP_ADD
	ALPHA = colour.a;
#endif
#ifdef LP_MASK
	ALPHA_SCISSOR_THRESHOLD = mask_threshold;
#endif
}

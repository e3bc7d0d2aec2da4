// The one surface shader of converted levels. A material's shader defines some of these, then includes this file:
//   LP_MASK, LP_ALPHA, LP_ADD, LP_MULTIPLY   how it meets what is behind it; opaque without any
//   LP_LIGHTMAP, LP_VERTEX_LIGHT, LP_UNLIT   where its light comes from; lamps without any
//   LP_SECOND_TEXTURE, LP_SECOND_COLOUR      mixed in where the vertex colour's alpha is below 1
//   LP_OPACITY_TEXTURE, LP_NORMAL_TEXTURE, LP_GLOW, LP_GLOW_TEXTURE, LP_GLOW_MASK
//   LP_LAYERS 1 to 4, LP_COAT                coats of terrain; a further pass that paints only those
//   LP_PARTICLE, LP_BILLBOARD                takes a particle's colour; faces the camera
//   LP_DECAL                                 lies on another surface
//   LP_WATER, LP_SKY_BOX, LP_SKY_GRADIENT    ripples; the sky that it mirrors
//   LP_SHINE                                 mirrors a reflection probe
//   LP_TWO_SIDED, LP_CLAMP, LP_SCROLL

#include "res://addons/levelport/runtime/colour_space.gdshaderinc"
#include "res://addons/levelport/runtime/sampling.gdshaderinc"

#if defined(LP_UNLIT) || defined(LP_MULTIPLY)
#define UNSHADED
#elif defined(LP_LIGHTMAP)
#define BAKED
#elif defined(LP_VERTEX_LIGHT)
#define BAKED
#define BAKED_IN_VERTICES
#endif
#if defined(LP_ADD) || defined(LP_MULTIPLY)
#define FADES
#endif

render_mode specular_disabled, diffuse_lambert;
#ifdef LP_TWO_SIDED
render_mode cull_disabled;
#endif
#ifdef UNSHADED
render_mode unshaded;
#endif
#ifdef LP_SHINE
render_mode specular_occlusion_disabled;
#elif defined(BAKED)
render_mode ambient_light_disabled; // the baked light holds it already
#endif
#ifdef LP_ADD
render_mode blend_add;
#endif
#ifdef LP_MULTIPLY
render_mode blend_mul;
#endif

uniform vec4 colour : source_color = vec4(1.0);
COLOUR_TEXTURE(base_texture)
uniform vec3 uv_row_u = vec3(1.0, 0.0, 0.0);
uniform vec3 uv_row_v = vec3(0.0, 1.0, 0.0);
varying vec2 texture_uv;
#ifdef LP_SCROLL
uniform vec2 uv_speed;
#endif
#ifdef LP_SECOND_TEXTURE
COLOUR_TEXTURE(second_texture)
#endif
#ifdef LP_SECOND_COLOUR
uniform vec3 second_colour : source_color = vec3(1.0);
#endif
#ifdef LP_OPACITY_TEXTURE
COLOUR_TEXTURE(opacity_texture)
#endif
#ifdef LP_MASK
uniform float mask_threshold : hint_range(0.0, 1.0) = 0.5;
#endif
#ifdef LP_GLOW
uniform vec3 glow : source_color;
#endif
#ifdef LP_GLOW_TEXTURE
COLOUR_TEXTURE(glow_texture)
#endif
#ifdef LP_GLOW_MASK
COLOUR_TEXTURE(glow_mask)
#endif
#ifdef LP_NORMAL_TEXTURE
DECLARE(normal_texture, hint_normal)
#endif
#if defined(LP_NORMAL_TEXTURE) && defined(BAKED)
uniform float relief : hint_range(0.0, 4.0) = 1.0;
#endif
#ifdef LP_SHINE
uniform float shine : hint_range(0.0, 1.0);
#endif
#ifdef LP_WATER
#include "res://addons/levelport/runtime/water.gdshaderinc"
#endif
#ifdef LP_LAYERS
#include "res://addons/levelport/runtime/layers.gdshaderinc"
#endif
#ifdef LP_BILLBOARD
// Columns and rows of pictures in the texture.
uniform vec2 frames = vec2(1.0);
#endif
#ifdef BAKED
uniform float lightmap_energy : hint_range(0.0, 8.0) = 1.0;
// The least baked light. Brighter light hardly changes.
uniform float light_floor : hint_range(0.0, 1.0) = 0.0;

vec3 lifted(vec3 light) {
	return sqrt(light * light + light_floor * light_floor);
}
#endif
#ifdef LP_LIGHTMAP
uniform sampler2D lightmap : hint_default_white, filter_linear, repeat_disable;
#endif
#ifdef BAKED_IN_VERTICES
uniform sampler2D vertex_light : filter_nearest, repeat_disable;
uniform int first_vertex;
varying vec3 vertex_brightness;
#endif

#ifdef FADES
// Godot's fog would add its colour all over the surface, or multiply by it. These surfaces fade out instead.
render_mode fog_disabled;
// Begin, end, density and curve, as the level's Materials node sets them. A curve of 0 is exponential fog.
uniform vec4 fog;

float fog_at(float metres) {
	if (fog.w == 0.0) {
		return 1.0 - exp(-metres * fog.z);
	}
	return min(pow(smoothstep(fog.x, fog.y, metres), fog.w) * fog.z, 1.0);
}
#endif

#if defined(LP_MULTIPLY) && CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define TONED_BEFORE_BLENDING
// The exposure, and the white of the filmic curve or 0, as the level's Materials node sets them.
uniform vec2 tone = vec2(1.0, 0.0);

// Compatibility exposes each surface before it blends it. This is the light that comes out of that as `factor`.
vec3 untoned(vec3 factor) {
	if (tone.y > 0.0) {
		// The curve is a ratio of two quadratics, less its value at 0, and scaled to be 1 at white.
		float top = (tone.y * (0.88 * tone.y + 0.06) + 0.002) / (tone.y * (0.88 * tone.y + 0.6) + 0.06);
		vec3 ratio = mix(vec3(1.0 / 30.0), vec3(top), min(factor, 1.0));
		vec3 a = 0.88 * (1.0 - ratio);
		vec3 b = 0.06 - 0.6 * ratio;
		factor = (sqrt(b * b - 4.0 * a * (0.002 - 0.06 * ratio)) - b) / (2.0 * a);
	}
	return factor / tone.x;
}
#endif

void vertex() {
	texture_uv = vec2(dot(uv_row_u, vec3(UV, 1.0)), dot(uv_row_v, vec3(UV, 1.0)));
#ifdef LP_LAYERS
	layer_height = VERTEX.y;
#endif
#ifdef LP_SCROLL
	texture_uv += fract(uv_speed * TIME);
#endif
#ifdef BAKED_IN_VERTICES
	int place = first_vertex + VERTEX_ID;
	int width = textureSize(vertex_light, 0).x;
	vertex_brightness = texelFetch(vertex_light, ivec2(place % width, place / width), 0).rgb * 2.0;
#endif
#ifdef LP_BILLBOARD
	float frame = min(floor(INSTANCE_CUSTOM.z * frames.x * frames.y), frames.x * frames.y - 1.0);
	float row = floor((frame + 0.5) / frames.x);
	texture_uv = (texture_uv + vec2(frame - row * frames.x, row)) / frames;
	vec2 across = vec2(cos(INSTANCE_CUSTOM.x), sin(INSTANCE_CUSTOM.x)) * length(MODEL_MATRIX[0].xyz);
	MODELVIEW_MATRIX[0] = vec4(across, 0.0, 0.0);
	MODELVIEW_MATRIX[1] = vec4(-across.y, across.x, 0.0, 0.0);
	MODELVIEW_MATRIX[2] = vec4(0.0, 0.0, 1.0, 0.0);
	MODELVIEW_NORMAL_MATRIX = mat3(1.0);
#endif
}

void fragment() {
	vec4 texel = linear(SAMPLE(base_texture, texture_uv));
	texel.rgb *= from_renderer(colour.rgb);
#ifdef LP_SECOND_TEXTURE
	vec4 second = linear(SAMPLE(second_texture, texture_uv));
#ifdef LP_SECOND_COLOUR
	second.rgb *= from_renderer(second_colour);
#else
	second.rgb *= from_renderer(colour.rgb);
#endif
	texel = mix(second, texel, COLOR.a);
#endif
#ifdef LP_OPACITY_TEXTURE
	texel.a = SAMPLE(opacity_texture, texture_uv).a;
#elif !defined(LP_MASK) && !defined(LP_ALPHA)
	texel.a = 1.0;
#endif
	vec3 albedo = texel.rgb;
	float alpha = texel.a * colour.a;

#if defined(LP_MASK) && (defined(LP_COAT) || defined(LP_PARTICLE) || defined(LP_DECAL))
	alpha = step(mask_threshold, alpha);
#elif !defined(LP_MASK) && !defined(LP_ALPHA) && !defined(FADES)
	alpha = 1.0;
#endif
#ifdef LP_LAYERS
	vec4 paint = painted_layers(UV, layer_height);
#ifdef LP_COAT
	albedo = paint.rgb / max(paint.a, 0.0001);
	alpha *= paint.a;
#else
	albedo = albedo * (1.0 - paint.a) + paint.rgb;
#endif
#endif

	vec3 emission = vec3(0.0);
#ifdef LP_GLOW
	emission = from_renderer(glow);
#endif
#ifdef LP_GLOW_TEXTURE
	emission *= linear(SAMPLE(glow_texture, texture_uv)).rgb;
#endif
#ifdef LP_GLOW_MASK
	float glowing = SAMPLE(glow_mask, texture_uv).a;
	emission *= glowing;
	albedo *= 1.0 - glowing;
#endif
#ifdef LP_PARTICLE
	albedo *= COLOR.rgb;
	emission *= COLOR.rgb;
	alpha *= COLOR.a;
#endif
#ifdef LP_WATER
	vec4 mirror = mirrored(VERTEX, normalize(NORMAL), VIEW, INV_VIEW_MATRIX, TIME);
	alpha = mix(alpha, 1.0, mirror.a);
	albedo *= 1.0 - mirror.a / alpha;
	emission = mix(emission, mirror.rgb, mirror.a / alpha);
#endif
#ifdef LP_DECAL
	// Nearer is greater. The parts: the surface's slope over half a pixel, rounded vertices, and a buffer of 24 bits.
	float lift = 0.5 * fwidth(FRAGCOORD.z) + 0.0001 * FRAGCOORD.z;
#if CURRENT_RENDERER != RENDERER_FORWARD_PLUS
	lift += 0.0000002;
#endif
	DEPTH = min(FRAGCOORD.z + lift, 1.0);
#endif

#ifdef FADES
	alpha *= 1.0 - fog_at(length(VERTEX));
	albedo *= alpha;
	emission *= alpha;
#ifdef LP_MULTIPLY
	albedo += 1.0 - alpha;
#endif
#elif defined(LP_ALPHA) || defined(LP_COAT) || defined(LP_PARTICLE) || defined(LP_DECAL)
	ALPHA = alpha;
#elif defined(LP_MASK)
	ALPHA = alpha;
	ALPHA_SCISSOR_THRESHOLD = mask_threshold;
#endif

#if defined(TONED_BEFORE_BLENDING)
	ALBEDO = to_renderer(untoned(albedo + emission));
#elif defined(UNSHADED)
	ALBEDO = to_renderer(albedo + emission);
#else
#ifdef LP_TWO_SIDED
	// Godot turns the normal of a back face round, and takes the wrong side for the back on a mirrored mesh.
	vec3 face = cross(dFdx(VERTEX), dFdy(VERTEX));
	NORMAL *= dot(face, NORMAL) * dot(face, VIEW) < 0.0 ? -1.0 : 1.0;
#endif
	vec3 baked = albedo;
#ifdef LP_NORMAL_TEXTURE
	vec3 level = normalize(NORMAL);
	NORMAL = bumped(level, SAMPLE(normal_texture, texture_uv).rg * 2.0 - 1.0, VERTEX, texture_uv);
#ifdef BAKED
	// Baked light has no direction. It is taken to come from above and aside, and leaves a flat texel as it is.
	vec3 aside = mat3(VIEW_MATRIX) * vec3(0.4, 0.7, 0.3);
	baked *= max(1.0 + relief * dot(NORMAL, aside - level * dot(level, aside)), 0.0);
#endif
#endif
	// Baked light is emission, so that a game's own lamps still add to it. The level's lamps leave its layer out.
#ifdef LP_LIGHTMAP
	emission += baked * lifted(texture(lightmap, UV2).rgb) * lightmap_energy;
#endif
#ifdef BAKED_IN_VERTICES
	emission += baked * lifted(pow(max(vertex_brightness, 0.0), vec3(2.2))) * lightmap_energy;
#endif
#if defined(BAKED) || defined(LP_GLOW) || defined(LP_WATER)
	EMISSION = to_renderer(emission);
#endif
	ALBEDO = to_renderer(albedo);
#ifdef LP_SHINE
	ROUGHNESS = 0.1;
	SPECULAR = sqrt(shine / 0.16); // Godot mirrors 0.16 times its square
#ifdef BAKED
	IRRADIANCE = vec4(0.0, 0.0, 0.0, 1.0); // no ambient light; to disable that would disable reflections too
#endif
#else
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
#endif
#endif
}

// What is seen beyond everything: six pictures with LP_SKY_BOX, a gradient with LP_SKY_GRADIENT, or else one colour.
// heavens() takes a direction of unit length in the level's axes, and gives linear light.

#if defined(LP_SKY_BOX)
#define FACE(name) uniform sampler2D name : source_color, filter_linear, repeat_disable;
FACE(sky_right)
FACE(sky_left)
FACE(sky_top)
#ifndef LP_WATER
FACE(sky_bottom)
#endif
FACE(sky_back)
FACE(sky_front)
// A bit for each of those pictures that holds linear light and not sRGB.
uniform int sky_linear_faces = 0;

vec3 on_face(sampler2D face, int bit, vec2 from_middle) {
	vec3 texel = textureLod(face, from_middle * 0.5 + 0.5, 0.0).rgb;
	return (sky_linear_faces & bit) == 0 ? from_renderer(texel) : texel;
}

vec3 heavens(vec3 way) {
	vec3 size = abs(way);
	way /= max(size.x, max(size.y, size.z));
	if (size.x >= size.y && size.x >= size.z) {
		if (way.x > 0.0) {
			return on_face(sky_right, 1, vec2(way.z, -way.y));
		}
		return on_face(sky_left, 2, -way.zy);
	}
	if (size.z >= size.y) {
		if (way.z > 0.0) {
			return on_face(sky_back, 16, -way.xy);
		}
		return on_face(sky_front, 32, vec2(way.x, -way.y));
	}
#ifndef LP_WATER
	if (way.y < 0.0) {
		return on_face(sky_bottom, 8, way.xz);
	}
#endif
	return on_face(sky_top, 4, vec2(way.x, -way.z));
}
#elif defined(LP_SKY_GRADIENT)
uniform vec3 sky_zenith : source_color;
uniform vec3 sky_horizon : source_color;
uniform vec3 sky_ground : source_color;
uniform int sun_count : hint_range(0, 4) = 0;
// Towards each sun.
uniform vec3 sun_directions[4];
// Linear.
uniform vec3 sun_colours[4];

vec3 heavens(vec3 way) {
	float haze = 1.0 - clamp(way.y, 0.0, 1.0);
	vec3 light = mix(from_renderer(sky_zenith), from_renderer(sky_horizon), haze * haze * haze * haze);
	for (int sun = 0; sun < sun_count; sun++) {
		float angle = distance(way, sun_directions[sun]);
		float disc = 1.0 - smoothstep(0.018, 0.024, angle);
		light += sun_colours[sun] * (4.0 * disc + 0.7 * exp(-25.0 * angle) + 0.12 * exp(-5.0 * angle));
	}
	return mix(light, from_renderer(sky_ground), smoothstep(0.0, 0.15, -way.y));
}
#else
uniform vec3 sky_colour : source_color;

vec3 heavens(vec3 way) {
	return from_renderer(sky_colour);
}
#endif

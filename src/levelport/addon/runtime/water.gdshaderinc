// Ripples, and the sky that they mirror.

#include "res://addons/levelport/runtime/heavens.gdshaderinc"

uniform float ripples : hint_range(0.0, 4.0) = 1.0;
// From the world's axes to the level's, as its Materials node sets it.
uniform mat3 into_level = mat3(1.0);

// The slope of a few trains of waves. One that is finer than the pixels is left out, or far water would glitter.
vec2 wave_slope(vec2 place, float seconds) {
	float pixel = length(fwidth(place));
	vec2 slope = vec2(0.0);
	vec2 wave = vec2(1.9, 0.7); // radians per metre
	for (int train = 0; train < 6; train++) {
		float steps = length(wave);
		// Whole turns in a minute, so that nothing jumps when TIME starts again.
		float phase = dot(wave, place + slope) + seconds * TAU / 60.0 * round(7.0 * sqrt(steps));
		slope += wave / steps * cos(phase) * 0.028 * (1.0 - smoothstep(0.5, 2.0, pixel * steps));
		wave = vec2(-1.1 * wave.x - 1.0 * wave.y, 1.0 * wave.x - 1.1 * wave.y);
	}
	return slope * ripples;
}

// The light that is mirrored, and its share of what is seen. The vectors are in the camera's space.
vec4 mirrored(vec3 position, vec3 normal, vec3 view, mat4 camera, float seconds) {
	mat3 turn = into_level * mat3(camera);
	view = turn * view;
	normal = turn * normal;
	vec2 slope = wave_slope((into_level * (camera * vec4(position, 1.0)).xyz).xz, seconds);
	normal = normalize(normal * sign(dot(normal, view)) + vec3(slope.x, 0.0, slope.y));
	vec3 way = reflect(-view, normal);
	float glancing = 1.0 - clamp(dot(normal, view), 0.0, 1.0);
	// More than real water's 2% from above: with nothing refracted, only this shows the ripples there.
	return vec4(heavens(vec3(way.x, abs(way.y), way.z)), mix(0.06, 0.85, pow(glancing, 4.0)));
}

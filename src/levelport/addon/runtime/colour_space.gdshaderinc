// Light must be multiplied in linear values. Forward+ and Mobile hand a shader those; Compatibility works in sRGB.

vec3 from_renderer(vec3 value) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(value / 12.92, pow((value + 0.055) / 1.055, vec3(2.4)), step(0.04045, value));
#else
	return value;
#endif
}

vec3 to_renderer(vec3 value) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// Compatibility decodes ALBEDO and EMISSION with a cubic that is too dark in the shadows, and encodes the frame
	// without sRGB's straight foot. So this finds, by Newton's method, the input that ends as true sRGB.
	value = max(value, 0.0);
	vec3 x = mix(value * 12.92, 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, value));
	vec3 wanted = pow((x + 0.055) / 1.055, vec3(2.4));
	x = max(x, 0.03);
	for (int i = 0; i < 2; i++) {
		vec3 decoded = x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878);
		x -= (decoded - wanted) / (x * (x * 0.915918033 + 1.364342222) + 0.012522878);
	}
	return x;
#else
	return value;
#endif
}

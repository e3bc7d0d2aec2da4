// Up to four coats of terrain, each painted over those before it.

#define LAYER(name) \
	uniform vec3 name##_colour : source_color = vec3(1.0); \
	uniform vec3 name##_row_u = vec3(1.0, 0.0, 0.0); \
	uniform vec3 name##_row_v = vec3(0.0, 1.0, 0.0); \
	uniform vec2 name##_per_height = vec2(0.0); \
	COLOUR_TEXTURE(name)

#define PAINT(name, share) \
	own_uv = vec2(dot(name##_row_u, vec3(uv, 1.0)), dot(name##_row_v, vec3(uv, 1.0))); \
	own_uv += name##_per_height * height; \
	paint = mix(paint, vec4(from_renderer(SAMPLE(name, own_uv).rgb) * from_renderer(name##_colour), 1.0), share);

varying float layer_height;
// Red, green, blue and alpha say how much of each layer shows.
uniform sampler2D coverage : hint_default_white, filter_linear, repeat_disable;
LAYER(layer_1)
#if LP_LAYERS > 1
LAYER(layer_2)
#endif
#if LP_LAYERS > 2
LAYER(layer_3)
#endif
#if LP_LAYERS > 3
LAYER(layer_4)
#endif

// Linear colour, multiplied by its alpha already.
vec4 painted_layers(vec2 uv, float height) {
	vec4 shares = texture(coverage, uv);
	vec4 paint = vec4(0.0);
	vec2 own_uv;
	PAINT(layer_1, shares.r)
#if LP_LAYERS > 1
	PAINT(layer_2, shares.g)
#endif
#if LP_LAYERS > 2
	PAINT(layer_3, shares.b)
#endif
#if LP_LAYERS > 3
	PAINT(layer_4, shares.a)
#endif
	return paint;
}

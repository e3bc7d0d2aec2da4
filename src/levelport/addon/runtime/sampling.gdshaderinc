// Declaring and reading the textures of the surface shader.

// Godot's preprocessor fails on a joining of names inside a branch that it skips, so this stands outside.
#define CLAMP_OF(name) name##_clamp
#define COLOUR_TEXTURE(name) DECLARE(name, source_color)

#ifdef LP_CLAMP
#define DECLARE(name, hint) \
	uniform sampler2D name : hint, filter_linear_mipmap_anisotropic; \
	uniform int CLAMP_OF(name) : hint_enum("Repeat", "Clamp U", "Clamp V", "Clamp both");
#define SAMPLE(name, uv) textureGrad(name, clamped(uv, textureSize(name, 0), CLAMP_OF(name)), dFdx(uv), dFdy(uv))

// A sampler repeats both ways or neither, so the edge is held here: half a texel inside, or a pixel from afar.
vec2 clamped(vec2 uv, ivec2 size, int ways) {
	vec2 margin = min(max(0.5 / vec2(size), fwidth(uv)), 0.5);
	return mix(uv, clamp(uv, margin, 1.0 - margin), vec2(float(ways & 1), float(ways >> 1)));
}
#else
#define DECLARE(name, hint) uniform sampler2D name : hint, filter_linear_mipmap_anisotropic;
#define SAMPLE(name, uv) texture(name, uv)
#endif

vec4 linear(vec4 texel) {
	return vec4(from_renderer(texel.rgb), texel.a);
}

#ifdef LP_NORMAL_TEXTURE
// Meshes have no tangents, so the directions of u and v come from how they change between neighbouring pixels.
vec3 bumped(vec3 normal, vec2 slope, vec3 position, vec2 uv) {
	vec3 right = dFdx(position);
	vec3 down = dFdy(position);
	vec2 uv_right = dFdx(uv);
	vec2 uv_down = dFdy(uv);
	float turn = sign(uv_right.x * uv_down.y - uv_right.y * uv_down.x);
	vec3 along_u = (right * uv_down.y - down * uv_right.y) * turn;
	vec3 along_v = (down * uv_right.x - right * uv_down.x) * turn;
	along_u -= normal * dot(normal, along_u);
	along_v -= normal * dot(normal, along_v);
	vec3 tilt = along_u * slope.x / max(length(along_u), 1e-18) + along_v * slope.y / max(length(along_v), 1e-18);
	return normalize(tilt + normal * sqrt(max(1.0 - dot(slope, slope), 0.0001)));
}
#endif

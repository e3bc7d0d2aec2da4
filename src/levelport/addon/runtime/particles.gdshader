// Moves the particles of an emitter. Each value is chosen evenly between its least and its most.
shader_type particles;

uniform vec3 start_min;
uniform vec3 start_max;
uniform vec3 velocity_min;
uniform vec3 velocity_max;
uniform vec3 acceleration;
// Least and most, as shares of the node's lifetime.
uniform vec2 life = vec2(1.0);
// Least and most: metres along a side, or a mesh's scale.
uniform vec2 size = vec2(1.0);
// Least and most, in turns per second.
uniform vec2 spin;
// A particle keeps one picture of the texture. Otherwise it goes through them all.
uniform bool random_frame = false;
// Over a particle's life. The colours are linear.
uniform sampler2D colours : hint_default_white, repeat_disable;
uniform sampler2D sizes : hint_default_white, repeat_disable;

float chance(inout uint state) {
	state = state * 747796405u + 2891336453u;
	uint mixed = (state ^ (state >> 16u)) * 2246822519u;
	return float((mixed ^ (mixed >> 13u)) & 65535u) / 65535.0;
}

vec3 chances(inout uint state) {
	float x = chance(state);
	float y = chance(state);
	return vec3(x, y, chance(state));
}

void start() {
	uint state = NUMBER * 2654435761u + RANDOM_SEED;
	TRANSFORM = EMISSION_TRANSFORM;
	TRANSFORM[3] = EMISSION_TRANSFORM * vec4(mix(start_min, start_max, chances(state)), 1.0);
	VELOCITY = mat3(EMISSION_TRANSFORM) * mix(velocity_min, velocity_max, chances(state));
	// Its own life, size and spin.
	USERDATA1.xyz = mix(vec3(life.x, size.x, spin.x), vec3(life.y, size.y, spin.y), chances(state));
	// Its angle, the share of its life that is over, and its picture, as Godot's own particles have them.
	CUSTOM = vec4(0.0, 0.0, chance(state), 1.0);
}

void process() {
	CUSTOM.x = mod(CUSTOM.x + USERDATA1.z * TAU * DELTA, TAU);
	CUSTOM.y += DELTA / max(USERDATA1.x * LIFETIME, 0.001);
	CUSTOM.z = random_frame ? CUSTOM.z : CUSTOM.y;
	VELOCITY += mat3(EMISSION_TRANSFORM) * acceleration * DELTA;
	COLOR = texture(colours, vec2(CUSTOM.y, 0.5));
	float scale = max(USERDATA1.y * texture(sizes, vec2(CUSTOM.y, 0.5)).r, 0.0001);
	TRANSFORM[0].xyz = mat3(EMISSION_TRANSFORM) * vec3(cos(CUSTOM.x), 0.0, -sin(CUSTOM.x)) * scale;
	TRANSFORM[1].xyz = EMISSION_TRANSFORM[1].xyz * scale;
	TRANSFORM[2].xyz = mat3(EMISSION_TRANSFORM) * vec3(sin(CUSTOM.x), 0.0, cos(CUSTOM.x)) * scale;
	if (CUSTOM.y > 1.0) {
		ACTIVE = false;
	}
}

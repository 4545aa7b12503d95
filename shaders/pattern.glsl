// The colour of each material from point to point, in a body's own axes. The numbers mirror
// MaterialKind in common/protocol/material.h, and Coat in client/render/picture.h.
#if LOOKS

const int STONE = 1, BRICK = 2, WOOD = 3, STEEL = 4, GLASS = 5, ICE = 6, RUBBER = 7, SEAMLESS = 8;

const vec3 MORTAR = vec3(0.42, 0.39, 0.33);
const vec2 BRICK_SIZE = vec2(0.36, 0.125);  // m

// Repeats of the texture to a metre, along the grain and across it.
const vec2 SCALES[8] = vec2[](vec2(0.23), vec2(0.3), vec2(0.4), vec2(0.05, 0.7), vec2(0.08, 0.22),
                              vec2(0.05), vec2(0.22), vec2(0.6));

// A point of a body.
struct Spot {
    int grain;
    vec3 point, normal;
    vec3 half_size;
    vec3 colour;
    float seam;  // from 0 to 1 at a worn edge
};

struct Pattern {
    vec3 colour;
    vec4 noise;  // around 0
    vec3 tilt;   // of the normal
};

// A whole number of bricks fits each way, so that the courses of neighbours meet.
vec3 brickwork(Spot spot, vec2 at, vec2 half_face, vec2 blur, vec4 noise) {
    vec2 count = max(round(2.0 * half_face / BRICK_SIZE), 1.0), size = 2.0 * half_face / count;
    if (spot.grain >= SEAMLESS) size = BRICK_SIZE;
    vec2 cell = at / size + (spot.grain >= SEAMLESS ? vec2(0.0) : 0.5 * count);
    if (count.x > 1.0 || spot.grain >= SEAMLESS) cell.x += 0.5 * mod(floor(cell.y), 2.0);

    const float JOINT = 0.009;  // m to either side
    vec2 inside = (0.5 - abs(fract(cell) - 0.5)) * size, width = max(blur, JOINT);
    vec2 joint = clamp(1.5 - inside / width + noise.a, 0.0, 1.0) * (JOINT / width);
    float detail = clamp(1.5 - 1.5 * blur.y / size.y, 0.0, 1.0);
    float mortar = mix(0.17, max(joint.x, joint.y), detail);

    float which = dot(floor(cell), vec2(12.99, 7.23)) + 91.0 * spot.colour.r;
    vec2 luck = fract(vec2(43.7, 27.1) * sin(which));
    vec3 fired = 1.0 + (0.3 + 0.7 * detail) * (luck.x - 0.5) * vec3(0.6, 0.75, 0.6)
                 + detail * (luck.y - 0.5) * vec3(0.0, 0.25, 0.1);
    return mix(spot.colour * fired, MORTAR, mortar) * (1.0 + 0.5 * noise.b + 0.3 * noise.g);
}

// Rings about a pith that runs beside the longest axis, at a slight angle to it.
vec3 timber(Spot spot, vec3 along, vec2 seed, float blur, vec4 noise) {
    const float RING = 0.045;  // m
    float reach = dot(spot.point, along);
    vec3 across = spot.point + 0.35 * (fract(seed.xyx * vec3(1.0, 1.0, 3.7)) - 0.5) + 0.035 * reach;
    float rings = (length(across * (1.0 - along)) + 0.13 * noise.r + 0.03 * noise.g) / RING;
    float phase = fract(rings), late = smoothstep(0.25, 0.8, phase) * smoothstep(1.0, 0.8, phase);
    late = mix(0.37, late, clamp(1.4 - 2.2 * blur / RING, 0.0, 1.0));
    return spot.colour * mix(vec3(1.16), vec3(0.68, 0.58, 0.5), late)
           * (1.0 + 0.5 * noise.g + 0.5 * noise.a);
}

Pattern pattern_at(Spot spot) {
    int look = spot.grain % SEAMLESS;
    vec3 facing = abs(spot.normal), size = spot.half_size;
    bool is_level = facing.y > max(facing.x, facing.z), is_side = !is_level && facing.x > facing.z;
    vec3 u = is_side ? vec3(0, 0, 1) : vec3(1, 0, 0), v = is_level ? vec3(0, 0, 1) : vec3(0, 1, 0);
    // Shards do not know the size of their box, so their grain runs along X.
    vec3 along = spot.grain >= SEAMLESS || size.x >= max(size.y, size.z) ? vec3(1, 0, 0)
                 : size.y >= size.z                                      ? vec3(0, 1, 0)
                                                                         : vec3(0, 0, 1);
    vec2 at = vec2(dot(spot.point, u), dot(spot.point, v)), seed = 37.0 * spot.colour.rg;
    vec2 scale = dot(along, v) > 0.0 ? SCALES[look].yx : SCALES[look];
    if (dot(along, u + v) == 0.0) scale = SCALES[look].yy;

    vec2 blur = fwidth(at);
    vec4 noise = texture(patterns, at * scale + seed) - 0.5;
#if FINE
    noise.ba += 0.7 * (texture(patterns, 4.3 * at * scale + seed).ba - 0.5);
#endif
    vec3 colour = spot.colour;
    float wear = 0.6, bump = 0.0;
    if (look == BRICK) {
        colour = brickwork(spot, at, vec2(dot(size, u), dot(size, v)), blur, noise);
        wear = 0.15;
        bump = 0.25;
    } else if (look == WOOD) {
        colour = timber(spot, along, seed, min(blur.x, blur.y), noise);
    } else if (look == STONE) {
        colour *= (1.0 + 0.75 * noise.g + 0.55 * noise.b + 0.45 * noise.a)
                  * (1.0 + noise.r * vec3(0.3, 0.08, -0.3));
        wear = 0.72 + noise.b;
        bump = 0.55;
    } else if (look == STEEL) {
        colour *= 1.0 + 0.2 * noise.g + 0.14 * noise.a;
        wear = -0.5;
    } else if (look == RUBBER) {
        colour *= 1.0 + 0.4 * noise.a;
        wear = -0.6;
    } else if (look == GLASS || look == ICE) {
        wear = 0.0;
        bump = look == ICE ? 0.2 : 0.0;
    } else {
        colour *= 1.0 + 0.6 * noise.b;
    }
    colour *= max(1.0 - wear * spot.seam * spot.seam, 0.0);
    vec2 tilt = look == STEEL || look == GLASS ? 0.22 * noise.rg : bump * noise.ba;
    return Pattern(max(colour, 0.0), noise, tilt.x * u + tilt.y * v);
}

#endif

// Lights a body that has a material.
#if LOOKS

flat in vec3 body_origin;

// What a polished surface mirrors: the sky with its clouds, a dark horizon and the lawn.
vec3 surroundings(vec3 way) {
    vec3 sky = mix(clear_sky(way), vec3(0.62, 0.66, 0.72), 0.35);
#if FINE
    float cloud = texture(patterns, 0.3 * way.xz / (abs(way.y) + 0.3)).g;
    sky = mix(sky, vec3(1.1), 0.8 * smoothstep(0.5, 0.7, cloud));
#endif
    vec3 land = mix(vec3(0.36, 0.38, 0.36), vec3(0.13, 0.16, 0.12), smoothstep(0.0, 0.6, -way.y));
    // Light and dark bearings, which draw streaks down whatever is upright.
    float bearing = 0.5 * sin(9.0 * way.x + 2.0 * way.y + 1.0) + 0.3 * sin(7.0 * way.z - 3.0 * way.y);
    return mix(land, sky, smoothstep(-0.1, 0.06, way.y)) * (1.0 + 0.8 * bearing * (1.0 - abs(way.y)));
}

// The colour and the opacity. `edge` is from 0 to 1 where the light is caught inside an edge.
vec4 see_through(int look, Pattern pattern, vec3 light, vec3 mirrored, float fresnel, float edge) {
    float veil = 0.11, mirror = 0.15 + 0.65 * fresnel;
    vec3 colour = pattern.colour;
    if (look == ICE) {
        vec4 noise = pattern.noise;
        float vein = smoothstep(0.035, 0.0, abs(noise.g + 0.15 * noise.b));
        vein *= smoothstep(-0.1, 0.1, noise.r);
        float frost = clamp(0.25 + 1.6 * noise.r + 0.7 * noise.b + 0.6 * vein, 0.0, 1.0);
        veil = 0.4 + 0.35 * frost;
        colour = mix(colour * colour, vec3(0.9), 0.8 * frost);
    }
    if (FINE == 0) veil *= 2.0 - veil;  // for the far side, which is not drawn
    veil = mix(veil, 0.8, edge);
    colour = mix(colour, sqrt(colour), edge);
    if (!gl_FrontFacing) mirror *= 0.3;
    float opacity = veil + (1.0 - veil) * mirror;
    // The light is scattered inside, so no side is dark.
    colour *= mix(light, vec3(0.85), 0.55);
    return vec4((colour * veil * (1.0 - mirror) + mirrored * mirror) / opacity, opacity);
}

// `worn` is the normal after any wear, and `outward` that before, in the body's axes.
vec4 shade_look(vec3 colour, float seam, vec3 worn, vec3 outward) {
    int grain = int(255.0 * body_coat.w + 0.5), look = grain % SEAMLESS;
    bool is_clear = look == GLASS || look == ICE;
    // Shards of glass are drawn only once their pane has broken, and then their edges are cracks.
#ifdef IS_HULL
    bool has_edges = grain < SEAMLESS || is_clear;
#else
    bool has_edges = grain < SEAMLESS || body_coat.z == 1.0;
#endif
    if (!has_edges) {
        seam = 0.0;
        worn = outward;
    }
    vec3 point = grain < SEAMLESS ? local : local - body_origin;
    vec3 half_size = body_extents.xyz + body_extents.w;
    Pattern pattern = pattern_at(Spot(grain, point, outward, half_size, colour, seam));

    float distance = length(eye() - world);
    vec3 to_eye = (eye() - world) / distance;
    vec3 normal = normalize(rotate(body_orientation, worn + pattern.tilt));
    if (is_clear && dot(normal, to_eye) < 0.0) normal = -normal;
    float sun = sunshine(world, rotate(body_orientation, outward));
    vec3 light = daylight(normal, sun) + flashlight(world, normal);
    vec4 lit = vec4(pattern.colour * light, 1.0);

    vec3 way = reflect(-to_eye, normal), around = surroundings(way);
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), fresnel = grazing * grazing * grazing;
    float glint = max(dot(way, frame.to_sun.xyz), 0.0);
    glint *= glint * glint * glint;
    float sheen = glint * glint, sparkle = pow(sheen, 12.0);
    if (look == STEEL) {
        vec3 mirrored = around * (0.75 + 0.25 * sun) + SUNLIGHT * sun * (0.7 * sheen + 3.0 * sparkle);
        lit.rgb = 0.3 * lit.rgb + mix(1.5 * pattern.colour, vec3(1.0), fresnel) * mirrored;
    } else if (is_clear) {
        vec3 mirrored = 1.4 * around + SUNLIGHT * sun * (sheen + 30.0 * sparkle);
        lit = see_through(look, pattern, light, mirrored, fresnel, seam);
    } else if (look == RUBBER || look == WOOD) {
        lit.rgb += around * 0.1 * fresnel + SUNLIGHT * sun * 0.05 * sheen;
    }
    return to_screen(through_haze(lit.rgb, distance)) * lit.a;
}

#endif

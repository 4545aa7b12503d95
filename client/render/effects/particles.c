#include "client/render/effects/particles.h"

// A puff's radius over its distance, at which it begins to fade and at which it is gone.
#define FADING_SIZE 0.2f
#define LARGEST_SIZE 0.55f

Particles particles_begin(Picture *picture, ViewTerrain *terrain) {
    Quat turn = picture->camera.orientation;
    float lens = picture_lens(picture), height = float_max((float)picture->height, 1);
    return (Particles){.picture = picture,
                       .terrain = terrain,
                       .right = quat_rotate(turn, vec3(1, 0, 0)),
                       .up = quat_rotate(turn, vec3(0, 1, 0)),
                       .ahead = quat_rotate(turn, vec3(0, 0, -1)),
                       .lens_x = lens * float_max((float)picture->width, 1) / height,
                       .lens_y = lens,
                       .pixel = float_max(height / 720, 0.75f),
                       .cover = MAX_PUFF_COVER};
}

bool particles_can_see(const Particles *particles, Vec3 centre, float radius) {
    Vec3 offset = vec3_sub(centre, particles->picture->camera.position);
    float depth = vec3_dot(offset, particles->ahead) + radius;
    return fabsf(vec3_dot(offset, particles->right)) - radius < depth * particles->lens_x
           && fabsf(vec3_dot(offset, particles->up)) - radius < depth * particles->lens_y;
}

void particles_add_puff(Particles *particles, Puff puff) {
    Picture *picture = particles->picture;
    if (picture->puffs.count >= MAX_PUFFS
        || !particles_can_see(particles, puff.position, puff.radius))
        return;
    float depth = vec3_dot(vec3_sub(puff.position, picture->camera.position), particles->ahead);
    if (puff.radius >= LARGEST_SIZE * depth) return;

    float size = puff.radius / depth, cover = size * size / (particles->lens_x * particles->lens_y);
    puff.colour = colour_fade(puff.colour, (LARGEST_SIZE - size) / (LARGEST_SIZE - FADING_SIZE));
    // One that would take much of what is left fades, so that none pops out, and small ones stay.
    puff.colour = colour_fade(puff.colour, 0.25f * particles->cover / cover - 1);
    if (puff.colour.a < 3) return;
    particles->cover -= cover;
    array_push(&picture->puffs, puff);
}

void particles_add_line(Particles *particles, WorldLine line) {
    if (particles->picture->lines.count >= MAX_LINES) return;
    line.least_width *= particles->pixel;
    array_push(&particles->picture->lines, line);
}

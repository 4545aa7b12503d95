#include "client/render/effects/effects.h"

#include <string.h>

#include "client/render/appearance.h"
#include "client/render/effects/arc.h"
#include "client/render/effects/bursts.h"
#include "client/render/effects/trails.h"
#include "common/base/memory.h"

struct Effects {
    Trails trails;
    Bursts bursts;
};

Effects *effects_create(void) {
    return memory_allocate(1, sizeof(Effects));
}

void effects_destroy(Effects *effects) {
    free(effects);
}

void effects_reset(Effects *effects) {
    memset(effects, 0, sizeof *effects);
}

void effects_set_exact(Effects *effects, bool is_exact) {
    effects->trails.is_exact = is_exact;
}

void effects_add_impact(Effects *effects, const Impact *impact) {
    bursts_add(&effects->bursts, impact);
}

// What matters most comes first, while the limits are far off.
static void add_particles(const Effects *effects, double tick, Particles *particles) {
    trails_draw(&effects->trails, true, tick, particles);
    bursts_draw(&effects->bursts, BURST_BLAST, tick, particles);
    bursts_draw(&effects->bursts, BURST_HIT, tick, particles);
    trails_draw(&effects->trails, false, tick, particles);
    bursts_draw(&effects->bursts, BURST_THUD, tick, particles);
}

void effects_compose(Effects *effects, const View *view, Aim aim, Picture *picture) {
    picture_clear(picture);
    for (size_t i = 0; i < view->body_count; i++)
        picture_add_body(picture, view->bodies[i].id, view->bodies[i].pose, &view->bodies[i].desc);
    for (size_t i = 0; i < view->player_count; i++)
        picture_add_player(picture, view->players[i].id, view->players[i].camera);
    trails_follow(&effects->trails, view, picture);

    Particles particles = particles_begin(picture);
    add_particles(effects, view->tick, &particles);
    arc_draw(&aim, view->tick, &particles);
}

#define TAG_HEIGHT 0.95f  // m above the avatar's centre

bool name_tag_place(const Picture *picture, const ViewPlayer *player, TagPlace *tag) {
    Vec3 position = player->camera.position;
    Vec3 above = quat_rotate(picture->camera.orientation, vec3(0, TAG_HEIGHT, 0));
    ScreenPoint at;
    if (!picture_project(picture, vec3_add(position, above), &at)) return false;

    float width = (float)picture->width, height = (float)picture->height;
    *tag = (TagPlace){at.x, height - at.y, vec3_distance(position, picture->camera.position)};
    return at.x >= 0 && at.x <= width && at.y >= 0 && at.y <= height;
}

#include "client/effects/effects.h"

#include "client/render/looks.h"
#include "common/base/memory.h"

struct Effects {
    Impact latest;
};

Effects *effects_create(void) {
    return memory_allocate(1, sizeof(Effects));
}

void effects_destroy(Effects *effects) {
    free(effects);
}

void effects_reset(Effects *effects) {
    *effects = (Effects){0};
}

void effects_add_impact(Effects *effects, const Impact *impact) {
    effects->latest = *impact;
}

void effects_compose(Effects *effects, const View *view, Aim aim, Picture *picture) {
    (void)effects, (void)aim;
    picture_clear(picture);
    for (size_t i = 0; i < view->body_count; i++)
        picture_add_body(picture, view->bodies[i].id, view->bodies[i].pose, &view->bodies[i].look);
    for (size_t i = 0; i < view->shot_count; i++)
        picture_add_shot(picture, view->shots[i].type, view->shots[i].position);
    for (size_t i = 0; i < view->player_count; i++)
        picture_add_player(picture, view->players[i].id, view->players[i].camera);
}

#include "server/lab/grabs.h"

void grabs_take(Grabs *grabs, uint32_t player, const Game *game, EntityId id, Vec3 point,
                Pose camera) {
    Pose pose = game_entity_state(game, id).pose;
    Vec3 target = vec3_add(pose.position, quat_rotate(pose.orientation, point));
    grabs->count += !grabs->items[player].is_holding;
    grabs->items[player] =
        (Grab){.is_holding = true,
               .grip = {id, point, target},
               .generation = game->entities.items[id].generation,
               .offset = quat_unrotate(camera.orientation, vec3_sub(target, camera.position))};
}

void grabs_move(Grabs *grabs, uint32_t player, Pose camera) {
    Grab *grab = &grabs->items[player];
    grab->grip.target = vec3_add(camera.position, quat_rotate(camera.orientation, grab->offset));
}

void grabs_release(Grabs *grabs, uint32_t player) {
    grabs->count -= grabs->items[player].is_holding;
    grabs->items[player].is_holding = false;
}

void grabs_pull(Grabs *grabs, LiveTimeline *live) {
    const Game *game = live->game;
    for (uint32_t player = 0; grabs->count > 0 && player < MAX_PLAYERS; player++) {
        const Grab *grab = &grabs->items[player];
        if (!grab->is_holding) continue;
        GameCommand command = {GAME_COMMAND_GRIP, .grip = grab->grip};
        if (game_has_body(game, grab->grip.id)
            && game->entities.items[grab->grip.id].generation == grab->generation
            && game_command_is_valid(&command))
            live_submit(live, command);
        else
            grabs_release(grabs, player);
    }
}

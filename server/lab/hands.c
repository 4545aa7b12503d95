#include "server/lab/hands.h"

void hands_grab(Hands *hands, uint32_t player, const Game *game, EntityId id, Vec3 point,
                Pose camera) {
    Pose pose = game_entity_state(game, id).pose;
    Vec3 target = vec3_add(pose.position, quat_rotate(pose.orientation, point));
    hands->count += !hands->items[player].is_holding;
    hands->items[player] =
        (Hand){.is_holding = true,
               .grip = {id, point, target},
               .generation = game->entities.items[id].generation,
               .offset = quat_unrotate(camera.orientation, vec3_sub(target, camera.position))};
}

void hands_move(Hands *hands, uint32_t player, Pose camera) {
    Hand *hand = &hands->items[player];
    hand->grip.target = vec3_add(camera.position, quat_rotate(camera.orientation, hand->offset));
}

void hands_release(Hands *hands, uint32_t player) {
    hands->count -= hands->items[player].is_holding;
    hands->items[player].is_holding = false;
}

void hands_pull(Hands *hands, const Game *game, GameCommands *commands) {
    for (uint32_t player = 0; hands->count > 0 && player < MAX_PLAYERS; player++) {
        const Hand *hand = &hands->items[player];
        if (!hand->is_holding) continue;
        GameCommand command = {GAME_COMMAND_GRIP, .grip = hand->grip};
        if (game_has_body(game, hand->grip.id)
            && game->entities.items[hand->grip.id].generation == hand->generation
            && game_command_is_valid(&command))
            array_push(commands, command);
        else
            hands_release(hands, player);
    }
}

#include "tests/server/game/load.h"

#include <string.h>

#include "common/base/memory.h"

bool try_scene(Scene *scene, const char *json, Error *error) {
    size_t size = strlen(json);
    char *text = memory_allocate(size, 1);  // with no zero byte, so that ASan sees an overrun
    memcpy(text, json, size);               // NOLINT(bugprone-not-null-terminated-result)
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\'') text[i] = '"';
    bool parsed = scene_parse(scene, "s", text, size, error);
    free(text);
    return parsed;
}

Scene load_scene(const char *json) {
    Scene scene;
    Error error;
    if (!try_scene(&scene, json, &error)) fail_msg("%s", error.message);
    return scene;
}

Game start_game(Scene *scene) {
    Game game;
    Error error;
    if (!game_create(&game, scene, (GameOptions){0}, &error)) fail_msg("%s", error.message);
    scene_free(scene);
    return game;
}

Game load_game(const char *json) {
    Scene scene = load_scene(json);
    return start_game(&scene);
}

void assert_scene_refused(const char *json, const char *words) {
    Scene scene;
    Error error;
    if (try_scene(&scene, json, &error)) fail_msg("accepted: %s", json);
    if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

void run_ticks(Game *game, int ticks) {
    for (int i = 0; i < ticks; i++) game_step(game, NULL);
}

void assert_stands(Game *game) {
    Vec3 *starts = memory_allocate(game->body_count, sizeof *starts);
    for (EntityId id = 0; id < game->body_count; id++)
        starts[id] = game_entity_state(game, id).pose.position;
    run_ticks(game, 300);
    for (EntityId id = 0; id < game->body_count; id++) {
        assert_vec3_near(game_entity_state(game, id).pose.position, starts[id], 0.005);
        assert_false(game_entity_state(game, id).awake);
    }
    free(starts);
}

// Scenes for tests, as JSON with single quotes in place of double ones. The file is named "s".
#pragma once

#include "server/game/game.h"
#include "tests/support/test.h"

bool try_scene(Scene *scene, const char *json, Error *error);

/// These fail the test when the scene is refused.
Scene load_scene(const char *json);
Game load_game(const char *json);

/// Frees the scene.
Game start_game(Scene *scene);

/// The scene is refused with a message that has `words`.
void assert_scene_refused(const char *json, const char *words);

void run_ticks(Game *game, int ticks);

/// Runs 5 s. No body may move by more than 5 mm, and all must be asleep by then.
void assert_stands(Game *game);

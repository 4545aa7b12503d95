// Prints a scene as the lab would save it after a few ticks, for schema_test.py.
#include "server/game/saved_scene.h"
#include "server/scene/scene_file.h"
#include "server/scene/scene_write.h"

int main(int argc, char **argv) {
    Scene scene;
    Game game;
    Error error = {"give one scene"};
    if (argc != 2 || !scene_file_load(&scene, argv[1], &error))
        return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
    bool is_created = game_create(&game, &scene, (GameOptions){0}, &error);
    scene_free(&scene);
    if (!is_created) return (int)error_report(&error, EXIT_STATUS_FAILED);
    for (int tick = 0; tick < 10; tick++) game_step(&game, NULL);
    scene = scene_of_game(&game, game.start_view);
    scene_write(&scene, stdout);
    scene_free(&scene);
    game_destroy(&game);
    return 0;
}

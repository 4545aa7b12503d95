// `topple-server scenes`: lists the built-in scenes.

#include <stdio.h>

#include "common/base/output.h"
#include "server/app/commands.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"

static bool print_scenes(Error *error) {
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        char name[BUILT_IN_NAME_SIZE];
        built_in_scene_name(&built_in_scenes.files[i], name);
        Scene scene;
        if (!scene_file_load(&scene, name, error)) return false;
        printf("%-14s %s\n", name, scene.challenge.description);
        scene_free(&scene);
    }
    return output_flush("the list", error);
}

static const CliManual MANUAL = {
    .title = "list Topple's built-in scenes",
    .description = "A name will do wherever a scene is asked for. For a file of the same name, "
                   "give a path, such as ./castle.",
    .examples = (const CliEntry[]){{"topple-server scenes", "See what there is to play."}, {0}},
    .failure = "The list could not be written.",
    .see_also = "topple-server topple-server-sim topple",
};

ExitStatus scene_list_main(int argc, char **argv) {
    CliCommand command = {.name = "topple-server scenes",
                          .summary = "Lists the built-in scenes, each with its description.",
                          .manual = &MANUAL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return status;
    Error error;
    return print_scenes(&error) ? status : error_report(&error, EXIT_STATUS_FAILED);
}

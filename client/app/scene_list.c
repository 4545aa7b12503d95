#include "client/app/scene_list.h"

#include <string.h>
#include <unistd.h>

#include "client/visit/local_server.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/io/child.h"

enum { MAX_SCENES = 64 };

struct SceneList {
    pthread_t thread;
    bool has_thread;
    atomic_bool is_closing;
    atomic_size_t count;  // publishes what follows
    UiScene scenes[MAX_SCENES];
    Line lines[MAX_SCENES];
};

// A line is a name, blanks and a description.
static UiScene split(char *line) {
    char *rest = line + strcspn(line, " ");
    if (*rest) *rest++ = '\0';
    return (UiScene){line, rest + strspn(rest, " ")};
}

// A missing program is reported when the player tries to host.
static void *ask(void *argument) {
    SceneList *scene_list = argument;
    ChildPlan plan = {(const char *[]){SERVER_PROGRAM, "scenes", NULL}, .stream = STDOUT_FILENO};
    Child child;
    Error ignored;
    if (!child_start(&child, &plan, &ignored)) return NULL;
    size_t count = 0;
    for (; count < MAX_SCENES && child_read_line(&child, &scene_list->is_closing); count++) {
        child.line[strcspn(child.line, "\t")] = strchr(child.line, '\t') ? ' ' : '\0';
        scene_list->lines[count] = line_from(child.line);
        scene_list->scenes[count] = split(scene_list->lines[count].text);
    }
    scene_list->count = count;
    child_stop(&child);
    child_close(&child);
    return NULL;
}

SceneList *scene_list_open(void) {
    SceneList *scene_list = memory_allocate(1, sizeof *scene_list);
    scene_list->has_thread = thread_start(&scene_list->thread, ask, scene_list);
    return scene_list;
}

void scene_list_close(SceneList *scene_list) {
    scene_list->is_closing = true;
    if (scene_list->has_thread) pthread_join(scene_list->thread, NULL);
    free(scene_list);
}

const UiScene *scene_list_items(const SceneList *scene_list, size_t *count) {
    *count = scene_list->count;
    return scene_list->scenes;
}

#include "client/app/scene_list.h"

#include <string.h>
#include <unistd.h>

#include "client/connection/local_server.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/system/child.h"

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
    SceneList *list = argument;
    ChildPlan plan = {(const char *[]){SERVER_PROGRAM, "scenes", NULL}, .stream = STDOUT_FILENO};
    Child child;
    Error ignored;
    if (!child_start(&child, &plan, &ignored)) return NULL;
    size_t count = 0;
    for (; count < MAX_SCENES && child_read_line(&child, &list->is_closing); count++) {
        list->lines[count] = line_from(child.line);
        list->scenes[count] = split(list->lines[count].text);
    }
    list->count = count;
    child_stop(&child);
    child_close(&child);
    return NULL;
}

SceneList *scene_list_open(void) {
    SceneList *list = memory_allocate(1, sizeof *list);
    list->has_thread = thread_start(&list->thread, ask, list);
    return list;
}

void scene_list_close(SceneList *list) {
    list->is_closing = true;
    if (list->has_thread) pthread_join(list->thread, NULL);
    free(list);
}

const UiScene *scene_list_items(const SceneList *list, size_t *count) {
    *count = list->count;
    return list->scenes;
}

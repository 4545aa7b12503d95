#include "client/app/catalogue.h"

#include <string.h>
#include <unistd.h>

#include "client/app/local_server.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/io/child.h"

enum { MAX_SCENES = 64 };

struct Catalogue {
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
    Catalogue *catalogue = argument;
    ChildPlan plan = {(const char *[]){SERVER_PROGRAM, "scenes", NULL}, .stream = STDOUT_FILENO};
    Child child;
    Error ignored;
    if (!child_start(&child, &plan, &ignored)) return NULL;
    size_t count = 0;
    for (; count < MAX_SCENES && child_read_line(&child, &catalogue->is_closing); count++) {
        child.line[strcspn(child.line, "\t")] = strchr(child.line, '\t') ? ' ' : '\0';
        catalogue->lines[count] = line_from(child.line);
        catalogue->scenes[count] = split(catalogue->lines[count].text);
    }
    catalogue->count = count;
    child_stop(&child);
    child_close(&child);
    return NULL;
}

Catalogue *catalogue_open(void) {
    Catalogue *catalogue = memory_allocate(1, sizeof *catalogue);
    catalogue->has_thread = thread_start(&catalogue->thread, ask, catalogue);
    return catalogue;
}

void catalogue_close(Catalogue *catalogue) {
    catalogue->is_closing = true;
    if (catalogue->has_thread) pthread_join(catalogue->thread, NULL);
    free(catalogue);
}

const UiScene *catalogue_scenes(const Catalogue *catalogue, size_t *count) {
    *count = catalogue->count;
    return catalogue->scenes;
}

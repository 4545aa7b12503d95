#include "client/app/menu_lists.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/connection/local_server.h"
#include "common/system/child.h"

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
    if (!child_start(&child, &plan, &(Error){0})) return NULL;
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

void scene_list_open(SceneList *list) {
    list->has_thread = thread_start(&list->thread, ask, list);
}

void scene_list_close(SceneList *list) {
    list->is_closing = true;
    if (list->has_thread) pthread_join(list->thread, NULL);
}

static UiServer describe(const FoundServer *found) {
    UiServer server = {
        .name = found->status.name,
        .scene = line_from(found->status.scene.text),
        .mode = found->status.mode,
        .players = found->status.players,
        .max_players = found->status.max_players,
        .has_password = found->status.has_password,
        .is_other_version = found->protocol_version != PROTOCOL_VERSION,
    };
    snprintf(server.address, sizeof server.address, "%.15s:%d", found->address.host,
             found->address.port);
    return server;
}

bool lan_list_update(LanList *lan, bool is_wanted, Nanoseconds now, Error *error) {
    lan->count = 0;
    if (is_wanted != lan->is_looking) {
        lan->is_looking = is_wanted;
        finder_close(lan->finder);
        lan->finder = is_wanted ? finder_open(error) : NULL;
        return !is_wanted || lan->finder;
    }
    if (!lan->finder) return true;
    finder_update(lan->finder, now);
    size_t count;
    const FoundServer *found = finder_servers(lan->finder, &count);
    for (size_t i = 0; i < count && i < UI_MAX_SERVERS; i++)
        lan->servers[lan->count++] = describe(&found[i]);
    return true;
}

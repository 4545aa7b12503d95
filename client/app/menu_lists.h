// What the menu lists: the built-in scenes, and the servers on the LAN.
#pragma once

#include <stdatomic.h>

#include "client/ui/ui.h"
#include "common/base/thread.h"
#include "common/net/discovery/finder.h"

enum { MAX_SCENES = 64 };

/// All zeroes is the start.
typedef struct {
    pthread_t thread;
    bool has_thread;
    atomic_bool is_closing;
    atomic_size_t count;  // 0 until the answer has come; it publishes what follows
    UiScene scenes[MAX_SCENES];
    Line lines[MAX_SCENES];
} SceneList;

/// A thread asks the server's program for the scenes.
void scene_list_open(SceneList *list);
void scene_list_close(SceneList *list);

/// Servers are looked for only while the menu lists them. All zeroes is not looking.
typedef struct {
    bool is_looking;
    Finder *finder;
    UiServer servers[UI_MAX_SERVERS];
    size_t count;
} LanList;

/// Call it every frame, and last with `is_wanted` false. Fails once for each search that cannot
/// begin.
bool lan_list_update(LanList *lan, bool is_wanted, Nanoseconds now, Error *error);

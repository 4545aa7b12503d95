// The servers on the LAN, which are looked for only while the menu lists them.
#pragma once

#include "client/ui/ui.h"
#include "common/net/discovery/finder.h"

/// All zeroes is not looking.
typedef struct {
    bool is_looking;
    Finder *finder;
    UiServer servers[UI_MAX_SERVERS];
    size_t count;
} LanList;

/// Call it every frame, and last with `is_wanted` false. Fails once for each search that cannot
/// begin.
bool lan_list_update(LanList *lan, bool is_wanted, Nanoseconds now, Error *error);

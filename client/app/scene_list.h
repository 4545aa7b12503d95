// The built-in scenes, for the menu. A thread asks the server's program for them.
#pragma once

#include "client/ui/ui.h"

typedef struct SceneList SceneList;

SceneList *scene_list_open(void);
void scene_list_close(SceneList *list);

/// None until the answer has come. They last as long as the list.
const UiScene *scene_list_items(const SceneList *list, size_t *count);

// The built-in scenes, for the menu. A thread asks the server's program for them.
#pragma once

#include "client/ui/ui.h"

typedef struct Catalogue Catalogue;

Catalogue *catalogue_open(void);
void catalogue_close(Catalogue *catalogue);

/// None until the answer has come. They last as long as the catalogue.
const UiScene *catalogue_scenes(const Catalogue *catalogue, size_t *count);

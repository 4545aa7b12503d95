// The window's title, which says how things stand to a task bar or a screen reader.
#pragma once

#include "client/app/app.h"

void title_show(const App *app);

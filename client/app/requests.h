// Does what the command line and the menu ask for.
#pragma once

#include "client/app/app.h"

void requests_begin(App *app);
void requests_serve(App *app);

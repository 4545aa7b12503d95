// Tells the player how their visit goes, in the window and on the terminal.
#pragma once

#include "client/app/app.h"

void news_follow(App *app, VisitNews news);

/// For a fault that the program carries on from.
void news_tell_problem(App *app, const char *title, const Error *error);

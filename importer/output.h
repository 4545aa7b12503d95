// What an import writes: its scene, and a list of what it made.
#pragma once

#include "importer/import.h"

/// Makes the scene's text, and reads it back as a host would. The caller frees it in any case.
bool output_compose(const Import *import, SceneText *text, Error *error);

/// To standard output: a line for each of the first bodies, and the totals.
void output_list(const Import *import);

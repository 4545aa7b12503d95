// The records of Par, as the state folder keeps them.
#pragma once

#include <stdio.h>

#include "server/game/modes/records.h"

bool records_file_write(FILE *file, const Records *records);

/// Adds them to `records`. A file that does not exist yet has none.
bool records_file_read(const char *path, Records *records, Error *error);

// A temporary working folder for a test, and the text files in it.
#pragma once

#include <stddef.h>

/// A cmocka setup, and the teardown that removes the folder with all that it holds. They leave the
/// state alone, so another setup and teardown can call them. There is one folder at a time.
/// XDG_STATE_HOME is `.state` in it, so that no server shares its bans with a later test's.
int enter_folder(void **state);
int leave_folder(void **state);

/// These fail the test if they cannot do all of it.
void write_file(const char *path, const char *text);
void read_file(const char *path, char *text, size_t size);

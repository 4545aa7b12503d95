// Passwords come from files or the environment, since other users can read a command line.
#pragma once

#include "common/base/error.h"

#define PASSWORD_VARIABLE "TOPPLE_PASSWORD"
#define ADMIN_PASSWORD_VARIABLE "TOPPLE_ADMIN_PASSWORD"
#define MAX_PASSWORD_BYTES 256

typedef struct {
    char text[MAX_PASSWORD_BYTES + 1];  // empty for none
} Password;

/// Reads the file at `path`, or if that is NULL the environment's `variable`; with neither there is
/// no password. A byte-order mark and final line breaks are left out. No error quotes a password.
bool password_read(Password *password, const char *path, const char *variable, Error *error);

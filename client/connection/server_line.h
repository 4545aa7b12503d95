// Reads the lines that a hosted server writes to its standard error.
#pragma once

#include "common/net/address.h"

/// Where newcomers can join, as the server has said.
typedef struct {
    Address address;
    bool has_password;
} Listening;

typedef enum {
    SERVER_LINE_LOG,
    SERVER_LINE_LISTENING,  // the one line of the log that says so
    SERVER_LINE_ANSWER,     // to a command of the console, or the error with which it ends
} ServerLineKind;

/// Fills in `listening` for SERVER_LINE_LISTENING.
ServerLineKind server_line_read(const char *line, Listening *listening);

/// Where this machine reaches it.
Address listening_own_address(const Listening *listening);

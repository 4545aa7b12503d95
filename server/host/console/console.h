// Standard input, read by a thread that sleeps until there is a line, and ends when the input does.
#pragma once

#include "server/host/console/typed_line.h"

/// Call it before any file or socket is kept open. Otherwise a socket could take the number of a
/// closed standard input, and its datagrams would be read as commands.
void console_reserve_descriptors(void);

/// Call it once.
void console_start(void);

/// Whether more lines may come.
bool console_is_open(void);

/// Gives the next line, if one is waiting. It never blocks.
bool console_take_line(TypedLine *line);

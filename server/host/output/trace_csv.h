// A trace for a spreadsheet: the ledger's totals, and what the inspector shows of chosen bodies.
#pragma once

#include "server/game/game.h"
#include "server/host/output/chosen_bodies.h"

typedef ARRAY(char) CsvText;

/// These append one line, with no zero byte.
void trace_csv_add_header(CsvText *text, const ChosenBodies *chosen);
void trace_csv_add_row(CsvText *text, const ChosenBodies *chosen, const Game *game);

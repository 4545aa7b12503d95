// The first bytes of a recording, by which a reader of scenes knows one too.
#pragma once

#define RECORDING_SIGNATURE "\x89TOPPLE\n"

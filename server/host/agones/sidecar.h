// HTTP requests to the SDK server that Agones runs beside a game server, on loopback.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/protocol/time.h"

typedef struct Sidecar Sidecar;

typedef struct {
    const char *method, *path;
    const char *body;  // JSON, or NULL
    Nanoseconds timeout;
    const atomic_bool *gives_up;  // ends the request within a second; may be NULL
} SidecarRequest;

/// It sends nothing yet. Gives NULL when libcurl cannot be loaded.
Sidecar *sidecar_open(uint16_t port, Error *error);

/// Waits for the reply, and returns its body, which lasts until the next request. Gives NULL unless
/// the status is one of success.
const char *sidecar_ask(Sidecar *sidecar, SidecarRequest request, Error *error);

void sidecar_close(Sidecar *sidecar);

// Enough of an HTTP client to ask a server on loopback.
#pragma once

#include <stdint.h>

/// Returns the socket.
int http_connect(uint16_t port);

/// `request` is such as "GET /metrics". The whole response is valid until the next call.
const char *http_ask(uint16_t port, const char *request);

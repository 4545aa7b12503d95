// Tells a player who hosts how others can join.
#pragma once

#include <ifaddrs.h>
#include <stdio.h>

#include "client/connection/hosting.h"

/// `interfaces` are this machine's, as getifaddrs lists them.
void invitation_print(FILE *out, const Listening *server, const struct ifaddrs *interfaces);

/// The first address to give a friend. Returns false when no other machine can reach the server.
bool invitation_address(const Listening *server, const struct ifaddrs *interfaces,
                        Address *address);

// Tells a player who hosts how others can join.
#pragma once

#include <ifaddrs.h>
#include <stdio.h>

#include "client/visit/local_server.h"

/// `interfaces` are this machine's, as getifaddrs lists them.
void invitation_print(FILE *out, const Listening *server, const struct ifaddrs *interfaces);

/// The first address to give a friend. Returns false when only this machine can join.
bool invitation_address(const Listening *server, const struct ifaddrs *interfaces,
                        Address *address);

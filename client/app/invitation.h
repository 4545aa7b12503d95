// Tells a player who hosts how others can join.
#pragma once

#include <ifaddrs.h>
#include <stdio.h>

#include "client/app/local_server.h"

/// `interfaces` are this machine's, as getifaddrs lists them.
void invitation_print(FILE *out, const Listening *server, const struct ifaddrs *interfaces);

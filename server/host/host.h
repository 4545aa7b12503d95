// A hosted server, from its start to its report.
#pragma once

#include "server/host/host_flags.h"

/// Hosts a world until it is told to stop. It logs or prints whatever goes wrong.
ExitStatus host_serve(const HostFlags *flags);

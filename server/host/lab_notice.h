// What everyone is told when someone uses the lab.
#pragma once

#include "common/protocol/lab.h"

/// Such as "Ada paused the world". It is empty for a request that is not worth a line.
Line lab_notice(const Name *asker, const LabRequest *request);

#include "client/render/quality.h"

#include <string.h>

#include "common/base/memory.h"

static const Quality QUALITIES[] = {
    {.name = "high",
     .samples = 4,
     .is_fine = true,
     .round_segments = 28,
     .cylinder_segments = 48,
     .shadow_texels = 2048,
     .cascade_count = 3,
     .cascade_half_widths = {12, 36, 150}},
    {.name = "low",
     .round_segments = 16,
     .cylinder_segments = 24,
     .shadow_texels = 1024,
     .cascade_count = 1,
     .cascade_half_widths = {45}},
};

const Quality *quality_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(QUALITIES); i++)
        if (strcmp(name, QUALITIES[i].name) == 0) return &QUALITIES[i];
    return NULL;
}

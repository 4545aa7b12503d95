// Writes a scene, with every body and joint listed, and without its lesson.
#pragma once

#include <stdio.h>

#include "server/scene/scene.h"

/// As JSON whose numbers read back as the same floats. The caller checks the stream for errors.
void scene_write(const Scene *scene, FILE *out);

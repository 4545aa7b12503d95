#include "tests/client/capture/files.h"

#include <dirent.h>
#include <limits.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/test.h"

int enter_home(void **state) {
    char folder[PATH_MAX];
    return enter_folder(state) || !getcwd(folder, sizeof folder) || setenv("HOME", folder, 1)
           || unsetenv("XDG_CONFIG_HOME") || setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

int count_files(const char *folder) {
    DIR *listing = opendir(folder);
    int count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += entry->d_type != DT_DIR;
    if (listing) closedir(listing);
    return count;
}

int read_frame(const char *name, int frame, Image *image) {
    static uint8_t bytes[1 << 22];
    FILE *file = fopen(name, "rbe");
    assert_non_null(file);
    int size = (int)fread(bytes, 1, sizeof bytes, file), width, height, frames = 1, *delays = NULL;
    fclose(file);
    uint8_t *pixels =
        bytes[0] == 'G'
            ? stbi_load_gif_from_memory(bytes, size, &delays, &width, &height, &frames, NULL, 3)
            : stbi_load_from_memory(bytes, size, &width, &height, NULL, 3);
    assert_true(pixels && frame < frames);
    image_reset(image, width, height);
    size_t frame_bytes = sizeof(Pixel) * (size_t)width * (size_t)height;
    if (pixels) memcpy(image->pixels, pixels + (size_t)frame * frame_bytes, frame_bytes);
    stbi_image_free(pixels);
    free(delays);
    return frames;
}

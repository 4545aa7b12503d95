#include "tests/client/film/studio.h"

#include <dirent.h>
#include <ftw.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/test.h"

static char studio[64];

int studio_enter(void **state) {
    (void)state;
    snprintf(studio, sizeof studio, "/tmp/topple-studio-XXXXXX");
    return !mkdtemp(studio) || chdir(studio) || setenv("HOME", studio, 1)
           || unsetenv("XDG_CONFIG_HOME") || setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int studio_leave(void **state) {
    (void)state;
    return chdir("/") || nftw(studio, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

void studio_write(const char *name, const char *text) {
    FILE *file = fopen(name, "we");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

int studio_count_files(const char *folder) {
    DIR *listing = opendir(folder);
    int count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += entry->d_type != DT_DIR;
    if (listing) closedir(listing);
    return count;
}

int studio_read(const char *name, int frame, Image *image) {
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

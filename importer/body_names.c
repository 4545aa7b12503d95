#include "importer/body_names.h"

#include <search.h>
#include <string.h>

#include "common/base/memory.h"

enum { SUFFIX_BYTES = 12 };

static int by_name(const void *first, const void *second) {
    return strcasecmp(((const BodyName *)first)->text, ((const BodyName *)second)->text);
}

static void make_legal(char name[SCENE_MAX_NAME + 1], const char *own, const char *fallback) {
    text_copy_trimmed(name, SCENE_MAX_NAME + 1, own);
    if (!name[0]) text_copy_trimmed(name, SCENE_MAX_NAME + 1, fallback);
    if (name[0] && !json_same_word(name, "world")
        && !json_parse_number(name, name + strlen(name), &(double){0}))
        return;
    char longer[2 * SCENE_MAX_NAME];
    snprintf(longer, sizeof longer, "object %s", name);
    text_copy_trimmed(name, SCENE_MAX_NAME + 1, longer);
}

static void keep(void *name) {
    (void)name;
}

BodyName *body_names_choose(const Model *model, const char *fallback) {
    size_t count = model->objects.count;
    BodyName *names = memory_allocate(count, sizeof *names);
    const BodyName **firsts = (const BodyName **)memory_allocate(count, sizeof(void *));
    unsigned *repeats = memory_allocate(count, sizeof *repeats);
    void *taken = NULL;
    // The first of each name goes first, so that no numbered name can take it away.
    for (size_t i = 0; i < count; i++) {
        make_legal(names[i].text, model->objects.items[i].name, fallback);
        const BodyName **found = (const BodyName **)tsearch(&names[i], &taken, by_name);
        firsts[i] = found ? *found : &names[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (firsts[i] == &names[i]) continue;
        char stem[SCENE_MAX_NAME - SUFFIX_BYTES];
        text_copy_trimmed(stem, sizeof stem, names[i].text);
        do
            snprintf(names[i].text, sizeof names[i].text, "%s (%u)", stem,
                     ++repeats[firsts[i] - names] + 1);
        while (tfind(&names[i], &taken, by_name));
        tsearch(&names[i], &taken, by_name);
    }
    tdestroy(taken, keep);
    free(repeats);
    free((void *)firsts);
    return names;
}

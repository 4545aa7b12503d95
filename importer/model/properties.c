#include "importer/model/properties.h"

#include <assimp/types.h>

#include <assimp/metadata.h>
#include <math.h>

#include "common/json/value.h"

static double parse_text(const char *text) {
    if (json_same_word(text, "true") || json_same_word(text, "yes")) return 1;
    if (json_same_word(text, "false") || json_same_word(text, "no")) return 0;
    double number;
    return json_parse_number(text, text + strlen(text), &number) ? number : (double)NAN;
}

/// A flag is 0 or 1. Anything else is not a number.
static double number_of(struct aiMetadataEntry entry) {
    switch (entry.mType) {
    case AI_BOOL: return *(const bool *)entry.mData;
    case AI_INT32: return *(const int32_t *)entry.mData;
    case AI_UINT64: return (double)*(const uint64_t *)entry.mData;
    case AI_DOUBLE: return *(const double *)entry.mData;
    case AI_AISTRING: return parse_text(((const struct aiString *)entry.mData)->data);
    default: return (double)NAN;
    }
}

bool properties_read(const struct aiMetadata *metadata, Properties *properties, Error *error) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const char *key = metadata->mKeys[i].data;
        double number = number_of(metadata->mValues[i]);
        if (json_same_word(key, "static")) {
            if (isnan(number))
                return error_fail(error, "has a property \"%s\" that is not a flag; use 1 or 0",
                                  key);
            properties->mobility = number != 0 ? MOBILITY_STATIC : MOBILITY_DYNAMIC;
        } else if (json_same_word(key, "density")) {
            if (!(number >= MIN_DENSITY && number <= MAX_DENSITY))
                return error_fail(error, "has a property \"%s\" that is not from %g to %g kg/m^3",
                                  key, MIN_DENSITY, MAX_DENSITY);
            properties->density = (float)number;
        }
    }
    return true;
}

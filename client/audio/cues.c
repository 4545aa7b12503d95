#include "client/audio/cues.h"

#include <math.h>
#include <stdbool.h>

#include "common/protocol/limits.h"

enum { COUNTED_SECONDS = 5 };

Cue cues_update(Cues *cues, const Round *round, double tick) {
    Cues last = *cues;
    double seconds = ceil(((double)round->phase_ends_at - tick) / TICKS_PER_SECOND);
    *cues = (Cues){round->phase, seconds > 0 && seconds <= COUNTED_SECONDS ? (int64_t)seconds : 0};
    if (cues->phase != last.phase && cues->phase != PHASE_COUNTDOWN)
        return cues->phase == PHASE_OVER ? CUE_ROUND_OVER : CUE_ROUND_START;
    bool is_counted = cues->phase != PHASE_OVER && cues->seconds_left > 0;
    return is_counted && cues->seconds_left != last.seconds_left ? CUE_COUNTDOWN : CUE_COUNT;
}

#include "common/protocol/acks.h"

#include <assert.h>

bool acks_has(const Acks *acks, int64_t sequence) {
    int64_t age = acks->newest - sequence;
    return age == 0 || (age > 0 && age <= ACK_WINDOW && (acks->earlier >> (age - 1) & 1));
}

bool acks_is_new(const Acks *acks, int64_t sequence) {
    return acks->newest - sequence <= ACK_WINDOW && !acks_has(acks, sequence);
}

void acks_add(Acks *acks, int64_t sequence) {
    assert(acks_is_new(acks, sequence));
    int64_t ahead = sequence - acks->newest;
    if (ahead < 0) {
        acks->earlier |= UINT32_C(1) << (-ahead - 1);
        return;
    }
    uint64_t with_newest = (uint64_t)acks->earlier << 1 | 1;
    acks->earlier = ahead > ACK_WINDOW ? 0 : (uint32_t)(with_newest << (ahead - 1));
    acks->newest = sequence;
}

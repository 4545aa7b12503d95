#include "server/replication/shapes/partition.h"

#include "common/math/random.h"

/// The groups from `first` up to `end`.
typedef struct {
    uint32_t first, end;
} Groups;

static Vec3 longest_axis(const Located *first, const Located *end) {
    Vec3 low = first->point, high = low;
    for (const Located *item = first; item < end; item++) {
        low = vec3_min(low, item->point);
        high = vec3_max(high, item->point);
    }
    Vec3 size = vec3_sub(high, low);
    if (size.x >= size.y && size.x >= size.z) return vec3(1, 0, 0);
    return size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

/// Quickselect: nothing before `nth` is further along the axis than anything from it on.
static void select_nth(Located *items, int64_t low, int64_t high, int64_t nth, Vec3 axis) {
    Random random = {(uint64_t)nth};
    while (low < high) {
        int64_t i = low, j = high;
        float pivot =
            vec3_dot(items[low + random_below(&random, (uint32_t)(high - low + 1))].point, axis);
        while (i <= j) {
            while (vec3_dot(items[i].point, axis) < pivot) i++;
            while (vec3_dot(items[j].point, axis) > pivot) j--;
            if (i > j) break;
            Located swapped = items[i];
            items[i++] = items[j];
            items[j--] = swapped;
        }
        if (nth > j) low = i;
        if (nth < i) high = j;
    }
}

void partition(Located *items, uint32_t count, uint32_t group_count) {
    Groups stack[34] = {{0, group_count}};
    for (int depth = 1; depth > 0;) {
        Groups groups = stack[--depth];
        if (groups.end - groups.first < 2) continue;
        uint32_t half = (groups.first + groups.end) / 2;
        uint32_t first = partition_start(count, group_count, groups.first);
        uint32_t end = partition_start(count, group_count, groups.end);
        select_nth(items, first, end - 1, partition_start(count, group_count, half),
                   longest_axis(items + first, items + end));
        stack[depth++] = (Groups){half, groups.end};
        stack[depth++] = (Groups){groups.first, half};
    }
}

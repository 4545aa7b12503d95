// What a replica makes of pieces that come out of order, or from a server that lies.
#include "client/session/replica.h"
#include "common/math/random.h"
#include "tests/support/test.h"

enum { BODIES = 6, STEPS_PER_METRE = 2048 };  // of a piece at level 0

/// Cubes whose homes are a metre apart along X, and which are not drawn yet.
static Replica row_of_homes(void) {
    Replica replica = {0};
    replica_begin_world(&replica, &(Welcome){.world.body_count = BODIES});
    Update update = {.entry_count = BODIES};
    for (uint32_t id = 0; id < BODIES; id++)
        update.entries[id] = (Entry){FIRST_BODY_SLOT + id,
                                     ENTRY_INTRODUCTION,
                                     {MOTION_RESTING, .position.x = 1024 * (int32_t)id},
                                     .desc = {SHAPE_BOX, .size = {1, 1, 1}},
                                     .home = HOME_AWAY};
    assert_true(replica_apply(&replica, &update, 1, 0, false));
    return replica;
}

typedef struct {
    uint32_t index, birth, tick;
    uint32_t member_count;
    MemberRun run;
    int32_t height;  // m; the pivot is at the first member, which is put above the origin
} News;

static Update update_of(News news) {
    return (Update){.entry_count = 1,
                    .piece_count = 1,
                    .entries = {{FIRST_PIECE_SLOT + news.index,
                                 ENTRY_INTRODUCTION,
                                 {MOTION_RESTING, .position.y = STEPS_PER_METRE * news.height},
                                 .piece = {news.tick - news.birth,
                                           {.member_count = news.member_count},
                                           .run_count = 1}}},
                    .run_count = 1,
                    .runs = {news.run}};
}

static bool tell(Replica *replica, News news) {
    Update update = update_of(news);
    return replica_apply(replica, &update, news.tick, 0, false);
}

static bool find(const Replica *replica, uint32_t id, Pose *pose) {
    Bonding bonding;
    return replica_body_at(replica, id, 1000, pose, &bonding);
}

static void assert_at(const Replica *replica, uint32_t id, float x, float y) {
    Pose pose;
    assert_true(find(replica, id, &pose));
    assert_vec3_near(pose.position, vec3(x, y, 0), 1e-6);
}

static void a_piece_moves_its_members_once_all_are_known_to_its_newest_state(void **state) {
    (void)state;
    Replica replica = row_of_homes();
    assert_true(tell(&replica, (News){0, 10, 14, 3, {4, 4}, .height = 7}));
    assert_false(find(&replica, 4, &(Pose){0}));
    assert_true(tell(&replica, (News){0, 10, 12, 3, {1, 2}, .height = 5}));
    assert_at(&replica, 1, 0, 7);
    assert_at(&replica, 2, 1, 7);
    assert_at(&replica, 4, 3, 7);
    assert_false(find(&replica, 3, &(Pose){0}));
    replica_destroy(&replica);
}

static void a_body_that_left_stays_where_its_piece_last_was(void **state) {
    (void)state;
    for (uint32_t index = 0; index < 2; index++) {  // the same slot again, or another
        Replica replica = row_of_homes();
        assert_true(tell(&replica, (News){0, 10, 10, 4, {0, 3}, .height = 1}));
        assert_true(tell(&replica, (News){index, 20, 20, 3, {0, 2}, .height = 9}));
        assert_true(tell(&replica, (News){0, 10, 12, 4, {0, 3}, .height = 1}));  // overtaken
        assert_true(tell(&replica, (News){index, 20, 22, 3, {0, 2}, .height = 8}));
        assert_at(&replica, 2, 2, 8);
        assert_at(&replica, 3, 3, 1);
        replica_destroy(&replica);
    }
}

static void an_update_that_names_what_is_not_there_is_not_applied(void **state) {
    (void)state;
    Replica replica = row_of_homes();
    assert_false(tell(&replica, (News){BODIES, 10, 10, 2, .run = {0, 1}}));
    assert_false(tell(&replica, (News){0, 10, 10, 2, .run = {BODIES - 1, BODIES}}));

    Update update = update_of((News){0, 10, 10, 4, .run = {0, 3}});
    update.entries[1] = update.entries[0];
    update.entries[1].slot++;
    update.entries[1].piece.first_run = 1;
    update.runs[1] = update.runs[0];
    update.entry_count = update.piece_count = update.run_count = 2;
    assert_false(replica_apply(&replica, &update, 10, 0, false));  // 8 members of 6 bodies

    update = (Update){.entry_count = 1, .piece_count = 1};
    update.entries[0] = (Entry){FIRST_PIECE_SLOT, ENTRY_ABSOLUTE, .code.mode = MOTION_RESTING};
    assert_false(replica_apply(&replica, &update, 12, 0, false));
    assert_false(find(&replica, 0, &(Pose){0}));
    assert_true(tell(&replica, (News){0, 10, 10, 2, .run = {0, 1}}));
    update.entries[0].kind = ENTRY_DELTA;
    update.baseline_age = 3;
    assert_false(replica_apply(&replica, &update, 12, 0, false));
    assert_true(replica_apply(&replica, &update, 13, 0, false));

    update = (Update){.entry_count = 1};
    update.entries[0] = (Entry){FIRST_BODY_SLOT + BODIES, ENTRY_INTRODUCTION,
                                .code.mode = MOTION_RESTING, .home = HOME_HERE};
    assert_false(replica_apply(&replica, &update, 14, 0, false));  // a prop has no home
    replica_destroy(&replica);
}

/// No body is on two lists, so what a client keeps is bounded by the bodies.
static void assert_lists_are_apart(const KnownPieces *pieces) {
    uint32_t seen = 0;
    for (uint32_t index = 0; index < pieces->slots.count; index++) {
        const KnownPiece *piece = &pieces->slots.items[index];
        for (uint32_t id = piece->head, i = 0; i < piece->listed; i++) {
            assert_false(seen & 1U << id);
            seen |= 1U << id;
            id = pieces->members[id].next;
        }
    }
}

static void claims_that_contradict_each_other_leave_each_body_in_one_piece(void **state) {
    (void)state;
    Random random = {1};
    Replica replica = row_of_homes();
    size_t drawn = 0;
    for (uint32_t now = 10; now < 20000; now++) {
        uint32_t tick = now - random_below(&random, 8), first = random_below(&random, BODIES);
        MemberRun run = {(uint16_t)first, (uint16_t)(first + random_below(&random, 3))};
        Update update = update_of((News){random_below(&random, 3), tick - tick % 6, tick,
                                         2 + random_below(&random, 3), run, .height = 1});
        update.entries[0].kind = (EntryKind)random_below(&random, 3);
        update.baseline_age = random_below(&random, 4);
        replica_apply(&replica, &update, tick, now, random_below(&random, 4) == 0);
        assert_lists_are_apart(&replica.pieces);
        Pose pose;
        Bonding bonding;
        if (!replica_body_at(&replica, first, now, &pose, &bonding)) continue;
        assert_true(vec3_is_finite(pose.position));
        drawn++;
    }
    assert_at_least(drawn, 10000);
    replica_destroy(&replica);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_piece_moves_its_members_once_all_are_known_to_its_newest_state),
        cmocka_unit_test(a_body_that_left_stays_where_its_piece_last_was),
        cmocka_unit_test(an_update_that_names_what_is_not_there_is_not_applied),
        cmocka_unit_test(claims_that_contradict_each_other_leave_each_body_in_one_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

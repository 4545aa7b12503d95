// Stacks five crates, throws a ball at them, and prints where they come to rest.

#include <inttypes.h>
#include <stdio.h>

#include <topple/physics.h>

enum { CRATES = 5, SECONDS = 6 };

int main(void) {
    tp_world_def earth = tp_world_def_default();
    tp_world *world = tp_world_create(&earth);

    tp_body crates[CRATES];
    tp_body_def crate = tp_body_def_default();
    crate.shape = tp_box(1, 1, 1);  // edge lengths, m
    crate.mass = 8;                 // kg
    for (int i = 0; i < CRATES; i++) {
        crate.position.y = 0.5f + (float)i;
        crates[i] = tp_world_add_body(world, &crate);
    }

    tp_body_def ball = tp_body_def_default();
    ball.shape = tp_sphere(0.3f);
    ball.mass = 20;
    ball.position = (tp_vec3){-5, 3, 0};
    ball.velocity = (tp_vec3){15, 0, 0};
    if (!tp_world_has_body(world, tp_world_add_body(world, &ball))) {
        tp_problem problem = tp_body_def_check(&ball);
        fprintf(stderr, "the ball's %s %s\n", problem.field, problem.reason);
        tp_world_destroy(world);
        return 1;
    }

    for (int i = 0; i < SECONDS * TP_STEPS_PER_SECOND; i++) tp_world_step(world);

    for (int i = 0; i < CRATES; i++) {
        tp_body_state state;
        tp_body_get_state(world, crates[i], &state);
        printf("crate %d: x = %.2f m, y = %.2f m\n", i, (double)state.position.x,
               (double)state.position.y);
    }
    printf("hash %016" PRIx64 "\n", tp_world_hash(world));
    tp_world_destroy(world);
    return 0;
}

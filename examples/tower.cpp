// tower.c, in C++: it prints the same lines.

#include <cinttypes>
#include <cstdio>
#include <memory>
#include <vector>

#include <topple/physics.h>

using World = std::unique_ptr<tp_world, decltype(&tp_world_destroy)>;

int main() {
    const tp_world_def earth = tp_world_def_default();
    const World world(tp_world_create(&earth), tp_world_destroy);

    std::vector<tp_body> crates;
    tp_body_def crate = tp_body_def_default();
    crate.mass = 8;
    for (const float height : {0.5f, 1.5f, 2.5f, 3.5f, 4.5f}) {
        crate.position.y = height;
        crates.push_back(tp_world_add_body(world.get(), &crate));
    }

    tp_body_def ball = tp_body_def_default();
    ball.shape = tp_sphere(0.3f);
    ball.mass = 20;
    ball.position = {-5, 3, 0};
    ball.velocity = {15, 0, 0};
    tp_world_add_body(world.get(), &ball);

    for (int i = 0; i < 6 * TP_STEPS_PER_SECOND; i++) tp_world_step(world.get());

    for (std::size_t i = 0; i < crates.size(); i++) {
        tp_body_state state{};
        tp_body_get_state(world.get(), crates[i], &state);
        std::printf("crate %zu: x = %.2f m, y = %.2f m\n", i, double{state.position.x},
                    double{state.position.y});
    }
    std::printf("hash %016" PRIx64 "\n", tp_world_hash(world.get()));
}

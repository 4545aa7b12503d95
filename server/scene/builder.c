#include "server/scene/builder.h"

#include "common/math/random.h"
#include "server/scene/convert.h"
#include "server/scene/rock.h"

typedef enum { WHOLE, HALF } BrickCut;

typedef struct {
    const Builder *builder;
    ShapeLibrary *shapes;
    SceneBodies *bodies;
    Pose pose;              // of the copy that is being laid
    uint64_t first, count;  // its first body's id, and how many it has
    float rise;             // m from the centres of the first course to those of the last
    Vec3 size;              // of the body
    float pitch;            // m from one brick of a course to the next
    float half;             // m: the length of a half brick
    Quat turn;              // of the side that is being laid, about the structure's axis
} Placer;

static float channel(uint32_t colour, int shift) {
    return (float)(colour >> shift & 0xff);
}

static uint32_t blend(const Colouring *colouring, float along) {
    float place = along * (float)(colouring->count - 1);
    uint32_t from = (uint32_t)float_min(place, (float)(colouring->count - 2)), blended = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float low = channel(colouring->colours[from], shift);
        float high = channel(colouring->colours[from + 1], shift);
        blended |= (uint32_t)lrintf(low + (high - low) * (place - (float)from)) << shift;
    }
    return blended;
}

/// The colour of the body numbered `id`, which lies `along` the gradient, from 0 to 1.
static uint32_t colouring_pick(const Colouring *colouring, uint32_t own, float along, uint64_t id) {
    Random random = {id};
    float factor = 1 + colouring->variation * random_between(&random, -1, 1);
    uint32_t colour = own, varied = 0;
    if (colouring->is_gradient)
        colour = blend(colouring, float_clamp(along, 0, 1));
    else if (colouring->count > 0)
        colour = colouring->colours[random_below(&random, colouring->count)];
    if (colour == NO_COLOUR) return colour;
    for (int shift = 0; shift < 24; shift += 8)
        varied |= (uint32_t)float_min(channel(colour, shift) * factor, 255) << shift;
    return varied;
}

/// Its place in the gradient: by height, or in a structure of one course, by the order of laying.
static float along_gradient(const Placer *placer, float y) {
    if (placer->rise > 0) return (y - placer->size.y / 2) / placer->rise;
    return (float)(placer->bodies->count - placer->first) / float_max((float)placer->count - 1, 1);
}

/// `centre` is that of the box around the body.
static void place(const Placer *placer, Vec3 centre, BrickCut cut) {
    const Builder *builder = placer->builder;
    Quat orientation = quat_mul(placer->pose.orientation, placer->turn);
    SceneBody body = builder->body;
    Vec3 origin = vec3_sub(centre, shape_middle(body.def.shape));
    body.def.position =
        vec3_to_physics(vec3_add(placer->pose.position, quat_rotate(orientation, origin)));
    body.def.orientation = quat_to_physics(orientation);
    body.colour = colouring_pick(&builder->colouring, body.colour, along_gradient(placer, centre.y),
                                 placer->bodies->count);
    if (cut == HALF) {
        body.def.shape.size.x = placer->half;
        body.def.mass *= placer->half / placer->size.x;
    }
    array_push(placer->bodies, body);
}

/// The offset of number `index` of `count` things that are `spacing` apart and centred on zero.
static float centred(uint32_t index, uint32_t count, float spacing) {
    return ((float)index - (float)(count - 1) / 2) * spacing;
}

static float course_height(const Placer *placer, uint32_t course) {
    return ((float)course + 0.5f) * placer->size.y;
}

static void face_side(Placer *placer, float turns) {
    placer->turn = quat_from_axis_angle(vec3(0, 1, 0), 2 * PI * turns);
}

/// A running bond: every second course begins and ends with a half brick.
static void build_wall(const Placer *placer) {
    const Builder *wall = placer->builder;
    float end = ((float)wall->columns - 0.5f) * placer->pitch / 2;  // a half brick's centre there
    for (uint32_t course = 0; course < wall->courses; course++) {
        float y = course_height(placer, course);
        uint32_t wholes = wall->columns - course % 2;
        if (course % 2) place(placer, vec3(-end, y, 0), HALF);
        for (uint32_t i = 0; i < wholes; i++)
            place(placer, vec3(centred(i, wholes, placer->pitch), y, 0), WHOLE);
        if (course % 2) place(placer, vec3(end, y, 0), HALF);
    }
    float top = course_height(placer, wall->courses), spacing = 2 * end / (float)wall->columns;
    for (uint32_t i = 0; wall->battlements && i <= wall->columns; i++)
        place(placer, vec3(centred(i, wall->columns + 1, spacing), top, 0), HALF);
}

/// Each side takes one corner, and the next course takes the other, which bonds the sides.
static void build_square_tower(Placer *placer) {
    const Builder *tower = placer->builder;
    float out = (float)tower->columns * placer->pitch / 2;
    float shift = (placer->size.z + tower->gap) / 2;
    for (uint32_t course = 0; course < tower->courses + tower->battlements; course++) {
        float y = course_height(placer, course);
        for (int side = 0; side < 4; side++) {
            face_side(placer, (float)side / 4);
            for (uint32_t i = 0; i < tower->columns; i++) {
                float x = centred(i, tower->columns, placer->pitch);
                if (course == tower->courses)
                    place(placer, vec3(x - placer->pitch / 2, y, out), HALF);
                else
                    place(placer, vec3(course % 2 ? x + shift : x - shift, y, out), WHOLE);
            }
        }
    }
}

/// The bricks' inner faces make a regular polygon, which turns by half a brick with each course.
static void build_round_tower(Placer *placer) {
    const Builder *tower = placer->builder;
    SinCos half_brick = float_sin_cos(PI / (float)tower->columns);
    float out = placer->pitch / 2 * half_brick.cos / half_brick.sin + placer->size.z / 2;
    for (uint32_t course = 0; course < tower->courses + tower->battlements; course++) {
        bool is_top = course == tower->courses;  // merlons stand on bricks, not over joints
        float offset = (float)((course - is_top) % 2) / 2;
        for (uint32_t i = 0; i < tower->columns; i++) {
            face_side(placer, ((float)i + offset) / (float)tower->columns);
            place(placer, vec3(0, course_height(placer, course), out), is_top ? HALF : WHOLE);
        }
    }
}

static void place_layer(const Placer *placer, uint32_t columns, uint32_t rows, Vec3 spacing,
                        float y) {
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t i = 0; i < columns; i++)
            place(placer, vec3(centred(i, columns, spacing.x), y, centred(row, rows, spacing.z)),
                  WHOLE);
}

/// How many bricks are left along a pyramid's side at this course.
static uint32_t tapered(uint32_t base, uint32_t course) {
    return course < base ? base - course : 1;
}

static uint32_t pyramid_courses(const Builder *pyramid) {
    return pyramid->columns > pyramid->rows ? pyramid->columns : pyramid->rows;
}

static void build_pyramid(const Placer *placer) {
    const Builder *pyramid = placer->builder;
    Vec3 spacing = vec3(placer->pitch, 0, placer->size.z + pyramid->gap);
    for (uint32_t course = 0; course < pyramid_courses(pyramid); course++)
        place_layer(placer, tapered(pyramid->columns, course), tapered(pyramid->rows, course),
                    spacing, course_height(placer, course));
}

static void build_grid(Placer *placer) {
    const Builder *grid = placer->builder;
    for (uint32_t course = 0; course < grid->courses; course++) {
        if (grid->is_crossed) face_side(placer, (float)(course % 2) / 4);
        place_layer(placer, grid->columns, grid->rows, grid->spacing,
                    placer->size.y / 2 + (float)course * grid->spacing.y);
    }
}

static void build_arc(Placer *placer) {
    const Builder *row = placer->builder;
    for (uint32_t i = 0; i < row->columns; i++) {
        face_side(placer, centred(i, row->columns, row->spacing.x) / (2 * PI * row->radius));
        place(placer, vec3(0, placer->size.y / 2, row->radius), WHOLE);
    }
}

/// Equilateral, with its tip towards +Z.
static void build_triangle(const Placer *placer) {
    const Builder *triangle = placer->builder;
    float spacing = triangle->spacing.x;
    for (uint32_t row = 0; row < triangle->rows; row++) {
        float z = -centred(row, triangle->rows, spacing * sqrtf(0.75f));
        for (uint32_t i = 0; i <= row; i++)
            place(placer, vec3(centred(i, row + 1, spacing), placer->size.y / 2, z), WHOLE);
    }
}

/// Each stands on the bottom of its box, and has the mass of a rock of its size.
static tp_problem build_rocks(Placer *placer) {
    const Rocks *rocks = &placer->builder->rocks;
    Random random = {rocks->seed};
    build_grid(placer);
    for (size_t id = placer->first; id < placer->bodies->count; id++) {
        tp_body_def *def = &placer->bodies->items[id].def;
        float scale = 1 - random_between(&random, 0, rocks->size_variation);
        tp_problem problem = rock_create(&random, vec3_scale(placer->size, scale), &def->shape);
        if (problem.field) return problem;
        def->shape = shape_library_share(placer->shapes, def->shape);
        def->mass = float_max(def->mass * scale * scale * scale, TP_MIN_MASS);
        Vec3 drop = vec3(0, (scale - 1) * placer->size.y / 2, 0);
        def->position = vec3_to_physics(vec3_add(vec3_from_physics(def->position),
                                                 quat_rotate(placer->pose.orientation, drop)));
    }
    return (tp_problem){0};
}

/// `pose` is that of its origin, in the structure's axes.
static tp_body_def *place_shaped(const Placer *placer, tp_shape shape, Pose pose) {
    place(placer, vec3(0, 0, 0), WHOLE);
    tp_body_def *def = &placer->bodies->items[placer->bodies->count - 1].def;
    def->shape = shape;
    def->position = vec3_to_physics(
        vec3_add(placer->pose.position, quat_rotate(placer->pose.orientation, pose.position)));
    def->orientation = quat_to_physics(quat_mul(placer->pose.orientation, pose.orientation));
    return def;
}

/// The body's mass is that of a wedge, and the other stones are as dense.
static tp_problem build_arch(const Placer *placer) {
    Stones stones = {0};
    tp_problem problem = arch_lay(&placer->builder->arch, placer->shapes, &stones);
    for (size_t i = 0; i < stones.count; i++) {
        tp_body_def *def = place_shaped(placer, stones.items[i].shape, stones.items[i].pose);
        float share = tp_shape_get_details(def->shape).volume
                      / tp_shape_get_details(stones.items[0].shape).volume;
        def->mass = float_clamp(def->mass * share, TP_MIN_MASS, TP_MAX_MASS);
    }
    array_free(&stones);
    return problem;
}

static tp_problem build_masonry(const Placer *placer) {
    Stones stones = {0};
    tp_problem problem = masonry_lay(&placer->builder->masonry, placer->shapes, &stones);
    for (size_t i = 0; i < stones.count; i++)
        place_shaped(placer, stones.items[i].shape, stones.items[i].pose);
    array_free(&stones);
    return problem;
}

/// The body's velocities are those of the whole box.
static tp_problem build_shattered(const Placer *placer) {
    const Shatter *shatter = &placer->builder->shatter;
    Stones stones = {0};
    tp_problem problem = shatter_cut(shatter, placer->shapes, &stones);
    for (size_t i = 0; i < stones.count; i++) {
        const Stone *piece = &stones.items[i];
        tp_body_def *def = place_shaped(placer, piece->shape, piece->pose);
        Vec3 arm = vec3_add(piece->pose.position, shape_centre(piece->shape));
        arm.y -= shatter->size.y / 2;
        Vec3 swing = vec3_cross(vec3_from_physics(def->angular_velocity),
                                quat_rotate(placer->pose.orientation, arm));
        def->velocity = vec3_to_physics(vec3_add(vec3_from_physics(def->velocity), swing));
    }
    array_free(&stones);
    return problem;
}

static uint64_t count_one_copy(const Builder *builder) {
    uint64_t columns = builder->columns, courses = builder->courses, count = 0;
    switch (builder->kind) {
    case BUILD_WALL: return columns * courses + courses / 2 + builder->battlements * (columns + 1);
    case BUILD_TOWER:
        return (builder->is_round ? 1 : 4) * columns * (courses + builder->battlements);
    case BUILD_PYRAMID:
        for (uint32_t course = 0; course < pyramid_courses(builder); course++)
            count += (uint64_t)tapered(builder->columns, course) * tapered(builder->rows, course);
        return count;
    case BUILD_TRIANGLE: return (uint64_t)builder->rows * (builder->rows + 1) / 2;
    case BUILD_ARCH: return arch_stone_count(&builder->arch);
    case BUILD_MASONRY: return masonry_stone_count(&builder->masonry);
    case BUILD_SHATTER: return builder->shatter.pieces;
    case BUILD_CHAIN:
    case BUILD_ROPE_BRIDGE: return builder->span.count;
    case BUILD_RAGDOLL: return RAGDOLL_BODIES;
    default: return columns * courses * builder->rows;
    }
}

// One copy that is past the limit is refused anyway, and the product might overflow.
uint64_t builder_count(const Builder *builder) {
    uint64_t count = count_one_copy(builder);
    return count > SCENE_MAX_BODIES ? count : count * builder->copies;
}

uint32_t builder_joint_count(const Builder *builder) {
    if (builder_is_span(builder)) return span_joint_count(&builder->span);
    return builder->kind == BUILD_RAGDOLL ? RAGDOLL_JOINTS : 0;
}

static tp_problem build(Placer *placer, SceneJoints *joints) {
    const Builder *builder = placer->builder;
    switch (builder->kind) {
    case BUILD_WALL: build_wall(placer); break;
    case BUILD_TOWER:
        if (builder->is_round)
            build_round_tower(placer);
        else
            build_square_tower(placer);
        break;
    case BUILD_PYRAMID: build_pyramid(placer); break;
    case BUILD_ROW:
    case BUILD_GRID:
        if (builder->radius > 0)
            build_arc(placer);
        else
            build_grid(placer);
        break;
    case BUILD_TRIANGLE: build_triangle(placer); break;
    case BUILD_ROCKS: return build_rocks(placer);
    case BUILD_ARCH: return build_arch(placer);
    case BUILD_MASONRY: return build_masonry(placer);
    case BUILD_SHATTER: return build_shattered(placer);
    case BUILD_TERRAIN:
        place_shaped(placer, builder->body.def.shape, (Pose){.orientation = quat_identity()});
        break;
    case BUILD_CHAIN:
    case BUILD_ROPE_BRIDGE:
        span_expand(&builder->span, builder->body, placer->bodies, joints);
        break;
    case BUILD_RAGDOLL:
        ragdoll_expand(&builder->ragdoll, builder->body, placer->bodies, joints);
        break;
    case BUILD_GROUP: break;
    }
    return (tp_problem){0};
}

Pose builder_pose_of_copy(const Builder *builder, uint32_t copy) {
    if (copy == 0) return builder->pose;
    Quat turn = quat_from_axis_angle(vec3(0, 1, 0), 2 * PI * (float)copy / (float)builder->copies);
    return (Pose){quat_rotate(turn, builder->pose.position),
                  quat_mul(turn, builder->pose.orientation)};
}

tp_problem builder_expand(const Builder *builder, ShapeLibrary *shapes, SceneBodies *bodies,
                          SceneJoints *joints) {
    Vec3 size = shape_extent(builder->body.def.shape);
    uint32_t courses = builder->kind == BUILD_PYRAMID ? pyramid_courses(builder)
                                                      : builder->courses + builder->battlements;
    tp_problem problem = {0};
    for (uint32_t copy = 0; copy < builder->copies && !problem.field; copy++)
        problem = build(&(Placer){.builder = builder,
                                  .shapes = shapes,
                                  .bodies = bodies,
                                  .pose = builder_pose_of_copy(builder, copy),
                                  .first = bodies->count,
                                  .count = count_one_copy(builder),
                                  .rise = (float)(courses - 1) * builder->spacing.y,
                                  .size = size,
                                  .pitch = size.x + builder->gap,
                                  .half = (size.x - builder->gap) / 2,
                                  .turn = quat_identity()},
                        joints);
    return problem;
}

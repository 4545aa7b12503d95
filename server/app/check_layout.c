#include "server/app/check_layout.h"

#include "common/base/memory.h"
#include "server/game/bonds.h"
#include "server/game/joints.h"
#include "server/scene/convert.h"

#define MAX_TOLERANCE 0.005f   // m by which bodies may overlap with no warning
#define MAX_ANGLE_ERROR 0.01f  // rad by which a joint may begin past its limits
#define DROP_TOLERANCES 5      // how far a body is lowered to find what it rests on
#define WEDGE_DIVISOR 25       // so that a face holds a hull up unless it is steeper than 100 to 1
#define LOADING_STEPS 6        // in which a weight comes to bear on its joints

/// Bodies in one place make pairs by the square of their number, so the search has a budget.
enum { MAX_OVERLAPS = 100000, MAX_SUPPORTS = 10000000 };

#define NO_LOAD UINT32_MAX

/// An entry in the list of the bodies that rest on one body.
typedef struct {
    uint32_t body, next;
} Load;

typedef struct {
    uint32_t first_load;
    bool is_on_another, is_supported;
    bool has_supported_piece;  // all of which has been marked
} Support;

typedef struct {
    const Scene *scene;
    tp_world *world;  // a body's index in it is its id
    Joints joints;
    tp_body *bodies, *hits, *other_hits;
    bool *is_marked;  // all false between uses
    Support *supports;
    ARRAY(Load) loads;
    ARRAY(uint32_t) newly_supported;
    LayoutFaults faults;
} Search;

static float tolerance_of(tp_shape shape) {
    Vec3 extent = shape_extent(shape);
    return float_min(MAX_TOLERANCE, float_min(extent.x, float_min(extent.y, extent.z)) / 10);
}

static float lowest_point(const tp_body_def *def) {
    Vec3 down = quat_unrotate(quat_from_physics(def->orientation), vec3(0, -1, 0));
    return def->position.y - shape_reach(def->shape, down);
}

static size_t query(const Search *search, const tp_body_def *def, Vec3 shift, tp_body *hits) {
    Vec3 corner = vec3(TP_WORLD_EXTENT, TP_WORLD_EXTENT, TP_WORLD_EXTENT);
    Vec3 centre = vec3_add(vec3_from_physics(def->position), shift);
    centre = vec3_min(vec3_max(centre, vec3_negate(corner)), corner);
    return tp_world_overlap(search->world, def->shape, vec3_to_physics(centre), def->orientation,
                            hits, search->scene->bodies.count);
}

/// Keeps those of the `count` hits that the body also meets at `shift`.
static size_t keep_shared(Search *search, size_t count, const tp_body_def *def, Vec3 shift) {
    size_t others = query(search, def, shift, search->other_hits), kept = 0;
    for (size_t i = 0; i < others; i++) search->is_marked[search->other_hits[i].index] = true;
    for (size_t i = 0; i < count; i++)
        if (search->is_marked[search->hits[i].index]) search->hits[kept++] = search->hits[i];
    for (size_t i = 0; i < others; i++) search->is_marked[search->other_hits[i].index] = false;
    return kept;
}

/// Takes `tolerance` off each side, as far as it can. Returns what is left to take along each axis:
/// all of it for a hull or a compound, and some where it is as thin as the physics allows.
static Vec3 shrink(tp_shape *shape, float tolerance) {
    Vec3 margin = vec3(tolerance, tolerance, tolerance), extent = shape_extent(*shape);
    if (shape->geometry) return margin;
    if (shape->kind == TP_CAPSULE) extent.y = extent.x;
    Vec3 wanted = vec3_add_scaled(extent, margin, -2);
    Vec3 shrunk = vec3_max(wanted, vec3(TP_MIN_SIZE, TP_MIN_SIZE, TP_MIN_SIZE));
    shape->size = vec3_to_physics(shrunk);
    shape->radius = shrunk.x / 2;
    if (shape->kind == TP_CYLINDER) shape->length = shrunk.y;
    return vec3_scale(vec3_sub(shrunk, wanted), 0.5f);
}

/// Fills `hits` with what the body, moved by `shift`, overlaps by more than `tolerance`. For that
/// it is shrunk, or where it cannot be, nudged both ways.
static size_t find_hits(Search *search, tp_body_def def, Vec3 shift, float tolerance) {
    Vec3 left = shrink(&def.shape, tolerance);
    size_t count = query(search, &def, shift, search->hits);
    const Vec3 nudges[] = {{left.x, 0, 0}, {0, left.y, 0}, {0, 0, left.z}};
    for (size_t i = 0; i < COUNT_OF(nudges) && count > 0; i++) {
        if (vec3_dot(nudges[i], nudges[i]) == 0) continue;
        Vec3 nudge = quat_rotate(quat_from_physics(def.orientation), nudges[i]);
        count = keep_shared(search, count, &def, vec3_add(shift, nudge));
        count = keep_shared(search, count, &def, vec3_sub(shift, nudge));
    }
    return count;
}

// ---- Overlaps ----

static void add_overlap(LayoutFaults *faults, Overlap overlap) {
    if (faults->overlap_count < LAYOUT_MAX_LISTED)
        faults->overlaps[faults->overlap_count] = overlap;
    faults->overlap_count++;
}

static int by_index(const void *first, const void *second) {
    const tp_body *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

/// Marks or unmarks the bodies that a joint keeps from colliding with this one.
static void mark_joined(Search *search, uint32_t id, bool is_marked) {
    const Joints *joints = &search->joints;
    for (JointId j = joints_first(joints, id); j != NO_JOINT; j = joints_next(joints, j, id)) {
        EntityId other = joint_other(&joints->items[j], id);
        if (other != NO_ENTITY && !search->scene->joints.items[j].def.collide)
            search->is_marked[other] = is_marked;
    }
}

/// Static and kinematic bodies may cross each other and the ground, as scenery does.
static void find_overlaps(Search *search, uint32_t id) {
    const SceneBody *bodies = search->scene->bodies.items;
    const tp_body_def *def = &bodies[id].def;
    if (!body_is_dynamic(def)) return;
    if (search->scene->world.has_ground && lowest_point(def) < -tolerance_of(def->shape))
        add_overlap(&search->faults, (Overlap){id, LAYOUT_GROUND});
    size_t count = find_hits(search, *def, vec3(0, 0, 0), tolerance_of(def->shape));
    qsort(search->hits, count, sizeof *search->hits, by_index);
    mark_joined(search, id, true);
    for (size_t i = 0; i < count; i++) {
        uint32_t other = search->hits[i].index;
        if ((other > id || !body_is_dynamic(&bodies[other].def)) && !search->is_marked[other])
            add_overlap(&search->faults, (Overlap){id, other});
    }
    mark_joined(search, id, false);
}

// ---- Hanging ----

static void mark_supported(Search *search, uint32_t id) {
    if (search->supports[id].is_supported) return;
    search->supports[id].is_supported = true;
    array_push(&search->newly_supported, id);
}

static void mark_piece(Search *search, uint32_t id) {
    if (search->supports[id].has_supported_piece) return;
    size_t count = tp_body_list_piece(search->world, search->bodies[id], search->hits,
                                      search->scene->bodies.count);
    for (size_t i = 0; i < count; i++) {
        search->supports[search->hits[i].index].has_supported_piece = true;
        mark_supported(search, search->hits[i].index);
    }
}

/// Marks all that rests on or is joined or bonded to, directly or not, what has just been marked.
static void propagate_support(Search *search) {
    while (search->newly_supported.count > 0) {
        const Joints *joints = &search->joints;
        uint32_t id = array_pop(&search->newly_supported);
        mark_piece(search, id);
        for (JointId j = joints_first(joints, id); j != NO_JOINT; j = joints_next(joints, j, id))
            if (joints->items[j].a.body != NO_ENTITY)
                mark_supported(search, joint_other(&joints->items[j], id));
        for (uint32_t link = search->supports[id].first_load; link != NO_LOAD;
             link = search->loads.items[link].next)
            mark_supported(search, search->loads.items[link].body);
    }
}

static void find_supports(Search *search, uint32_t id, Vec3 down) {
    const tp_body_def *def = &search->scene->bodies.items[id].def;
    float tolerance = tolerance_of(def->shape);
    Vec3 drop = vec3_scale(down, DROP_TOLERANCES * tolerance);
    bool is_on_ground = search->scene->world.has_ground && lowest_point(def) + drop.y < -tolerance;
    tp_piece piece;
    bool is_anchored =
        tp_body_get_piece(search->world, search->bodies[id], &piece) && piece.is_anchored;
    if (!body_is_dynamic(def) || is_on_ground || is_anchored || !physics_vec3_is_zero(def->velocity)
        || !physics_vec3_is_zero(def->angular_velocity) || !physics_vec3_is_zero(def->force)) {
        mark_supported(search, id);
        return;
    }
    // A keystone that is lowered goes only a little way into its neighbours.
    float depth = def->shape.geometry ? tolerance / WEDGE_DIVISOR : tolerance;
    size_t count = find_hits(search, *def, vec3_add_scaled(drop, down, depth - tolerance), depth);
    for (size_t i = 0; i < count; i++) {
        if (search->hits[i].index == id) continue;
        Support *below = &search->supports[search->hits[i].index];
        if (below->is_supported) {
            mark_supported(search, id);
            return;
        }
        search->supports[id].is_on_another = true;
        array_push(&search->loads, (Load){id, below->first_load});
        below->first_load = (uint32_t)search->loads.count - 1;
    }
}

static void find_hanging(Search *search) {
    uint32_t count = (uint32_t)search->scene->bodies.count;
    LayoutFaults *faults = &search->faults;
    Vec3 down = vec3_normalise_or(vec3_from_physics(search->scene->world.gravity), vec3(0, 0, 0));
    if (vec3_dot(down, down) == 0) return;
    for (uint32_t id = 0; id < count; id++) search->supports[id].first_load = NO_LOAD;
    for (JointId j = 0; j < search->joints.count; j++)
        if (search->joints.items[j].a.body == NO_ENTITY)
            mark_supported(search, search->joints.items[j].b.body);
    for (uint32_t id = 0; id < count && !faults->is_cut_short; id++) {
        find_supports(search, id, down);
        propagate_support(search);
        faults->is_cut_short = search->loads.count > MAX_SUPPORTS;
    }
    for (uint32_t id = 0; id < count && !faults->is_cut_short; id++) {
        if (search->supports[id].is_supported) continue;
        if (faults->hanging_count < LAYOUT_MAX_LISTED)
            faults->hanging[faults->hanging_count] =
                (Hanging){id, search->supports[id].is_on_another};
        faults->hanging_count++;
    }
}

// ---- Joints ----

static void find_strains(Search *search) {
    LayoutFaults *faults = &search->faults;
    for (JointId id = 0; id < search->joints.count; id++) {
        tp_joint_state state;
        tp_joint_get_state(search->world, search->joints.items[id].handle, &state);
        if (state.error <= MAX_TOLERANCE && state.angle_error <= MAX_ANGLE_ERROR) continue;
        if (faults->strain_count < LAYOUT_MAX_LISTED)
            faults->strains[faults->strain_count] = (Strain){id, state.error, state.angle_error};
        faults->strain_count++;
    }
}

/// Only the solver can tell how joints and contacts share a weight, so this lets the bodies go,
/// from rest, for a few steps.
static void find_breaks(Search *search) {
    const Joints *joints = &search->joints;
    bool can_break = false;
    for (JointId id = 0; id < joints->count; id++) can_break |= joints->items[id].can_break;
    for (int step = 0; can_break && step < LOADING_STEPS; step++) tp_world_step(search->world);
    LayoutFaults *faults = &search->faults;
    for (JointId id = 0; id < joints->count; id++) {
        if (!joints->items[id].can_break
            || tp_world_has_joint(search->world, joints->items[id].handle))
            continue;
        if (faults->break_count < LAYOUT_MAX_LISTED) faults->breaks[faults->break_count] = id;
        faults->break_count++;
    }
}

// ---- The whole ----

static void make_world(Search *search) {
    const Scene *scene = search->scene;
    tp_world *world = search->world = tp_world_create(&scene->world);
    Entities entities = {0};
    tp_body movable = {0};
    for (size_t i = 0; i < scene->bodies.count; i++) {
        tp_body_def def = scene->bodies.items[i].def;
        def.velocity = def.angular_velocity = (tp_vec3){0};  // which would widen its bounds
        def.user_data = i;
        tp_body body = search->bodies[i] = tp_world_add_body(world, &def);
        if (body_is_dynamic(&def)) movable = body;
        array_push(&entities, (Entity){.body = body});
    }
    bonds_create(world, scene);
    joints_create(&search->joints, world, scene, &entities);
    entities_destroy(&entities);
    // This has the world sort its tree, as a first step would, but moves nothing.
    tp_body_apply_impulse(world, movable, (tp_vec3){0}, (tp_vec3){0});
}

LayoutFaults layout_check(const Scene *scene) {
    size_t count = scene->bodies.count;
    Search search = {.scene = scene,
                     .bodies = memory_allocate(count, sizeof(tp_body)),
                     .hits = memory_allocate(count, sizeof(tp_body)),
                     .other_hits = memory_allocate(count, sizeof(tp_body)),
                     .is_marked = memory_allocate(count, sizeof(bool)),
                     .supports = memory_allocate(count, sizeof(Support))};
    make_world(&search);
    find_strains(&search);
    for (uint32_t id = 0; id < count && !search.faults.is_cut_short; id++) {
        find_overlaps(&search, id);
        search.faults.is_cut_short = search.faults.overlap_count > MAX_OVERLAPS;
    }
    if (!search.faults.is_cut_short) find_hanging(&search);
    if (!search.faults.is_cut_short) find_breaks(&search);
    tp_world_destroy(search.world);
    joints_destroy(&search.joints);
    free(search.bodies);
    free(search.hits);
    free(search.other_hits);
    free(search.is_marked);
    free(search.supports);
    array_free(&search.loads);
    array_free(&search.newly_supported);
    return search.faults;
}

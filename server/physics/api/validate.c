#include "server/physics/api/validate.h"

#include <stdio.h>
#include <string.h>

#include "server/physics/api/world.h"
#include "server/physics/dynamics/filters.h"

/// Each check is given a zeroed byte for every body, every slot and every shape.
typedef const char *Check(const tp_world *world, uint8_t *seen);

static const char *check_states(const tp_world *world, uint8_t *seen) {
    const Bodies *bodies = &world->bodies;
    size_t live = 0;
    for (size_t i = 0; i < bodies->free_ids.count; i++) seen[bodies->free_ids.items[i]]++;
    for (size_t i = 0; i < bodies->retired_ids.count; i++) seen[bodies->retired_ids.items[i]]++;
    for (BodyId id = GROUND + 1; id < bodies->count; id++) {
        const Body *body = &bodies->items[id];
        BodyFlags flags = bodies->flags.items[id];
        if (seen[id] != (flags & BODY_GONE ? 1 : 0))
            return "the free ids are not those of the removed bodies";
        if (flags & BODY_GONE) continue;
        live += !(flags & BODY_CARRIER);
        if (body->applied > 0
            && (body->applied > world->forces.count
                || world->forces.items[body->applied - 1].id != id))
            return "a body has another's applied force";
        if ((body->inverse_mass > 0) != bodies_is_dynamic(bodies, id))
            return "a body's mass does not fit its motion type";
        if (!vec3_is_finite(body->position) || !vec3_is_finite(body->remainder)
            || !vec3_is_finite(body->velocity) || !vec3_is_finite(body->angular_velocity))
            return "a body's state is not finite";
        if (!(fabsf(quat_dot(body->orientation, body->orientation) - 1) < 1e-4f))
            return "an orientation is not of unit length";
        if (flags & (BODY_FAST | BODY_DEFLECTED | BODY_STRUCK | BODY_REORIENTED | BODY_HELD))
            return "a flag has outlived its step";
    }
    return live == bodies->live_count ? NULL : "the count of bodies is wrong";
}

/// Counts references modulo 256.
static const char *check_shapes(const tp_world *world, uint8_t *seen) {
    const Shapes *shapes = &world->bodies.shapes;
    for (BodyId id = GROUND; id < world->bodies.count; id++) {
        if (world->bodies.flags.items[id] & BODY_GONE) continue;
        const Body *body = &world->bodies.items[id];
        const Shape *shape = shapes_get(shapes, body->shape);
        if (vec3_distance(body->half, shape->half) > 0 || body->radius != shape->radius)
            return "a body's size is not its shape's";
        seen[body->shape]++;
    }
    for (ShapeId id = 0; id < shapes->entries.count; id++)
        if (seen[id] != (uint8_t)shapes->entries.items[id].references)
            return "a shape has a wrong count of references";
    return NULL;
}

static const char *check_awake_list(const tp_world *world, uint8_t *seen) {
    const Bodies *bodies = &world->bodies;
    for (size_t i = 0; i < bodies->awake.count; i++)
        if (seen[bodies->awake.items[i]]++) return "the awake list has a body twice";
    for (size_t i = 0; i < bodies->kinematic.count; i++)
        if (seen[bodies->kinematic.items[i]]++
            || !(bodies->flags.items[bodies->kinematic.items[i]] & (MOTION_KINEMATIC | BODY_GONE)))
            return "the list of kinematic bodies has one twice, or one of another type";
    for (BodyId id = GROUND; id < bodies->count; id++)
        if (!(bodies->flags.items[id] & BODY_GONE) && !bodies_is_carried(bodies, id)
            && seen[id] != (bodies->flags.items[id] & BODY_AWAKE))
            return "the awake list and the flags disagree";
    return NULL;
}

static const char *check_placed(const tp_world *world, uint8_t *seen) {
    const Bodies *bodies = &world->bodies;
    for (size_t i = 0; i < bodies->placed.count; i++) seen[bodies->placed.items[i]]++;
    for (BodyId id = GROUND; id < bodies->count; id++)
        if (seen[id] != bodies->extras.items[id].is_placed)
            return "the list of placed bodies and their marks disagree";
    return NULL;
}

static bool is_asleep(const Bodies *bodies, BodyId id) {
    return id < bodies->count && bodies_is_asleep(bodies, id) && !bodies_is_carried(bodies, id);
}

/// They form rings exactly if each sleeper follows one other.
static const char *check_sleepers(const tp_world *world, uint8_t *seen) {
    for (BodyId id = GROUND + 1; id < world->bodies.count; id++) {
        const Body *body = &world->bodies.items[id];
        if (!(world->bodies.flags.items[id] & (BODY_AWAKE | BODY_GONE)) && body_is_moving(body))
            return "a sleeper has a velocity";
        if (!is_asleep(&world->bodies, id)) continue;
        if (!is_asleep(&world->bodies, body->next_sleeper) || seen[body->next_sleeper]++)
            return "a ring of sleepers is broken";
    }
    return NULL;
}

/// Adds one to `seen` for each side of each pair.
static const char *check_dormant_list(const tp_world *world, BodyId id, uint8_t *seen) {
    const Pairs *pairs = &world->pairs;
    for (uint32_t link = pairs->first_dormant.items[id], previous = NO_DORMANT_LINK;
         link != NO_DORMANT_LINK;) {
        if (link / 2 >= pairs->dormant.count) return "a dormant list is broken";
        const DormantPair *dormant = &pairs->dormant.items[link / 2];
        if (dormant->previous[link % 2] != previous || dormant->pair.slot != link / 2
            || (link % 2 ? dormant->pair.b : dormant->pair.a) != id)
            return "a dormant list is broken";
        if (world->bodies.flags.items[id] & (BODY_AWAKE | BODY_GONE))
            return "a body that is awake or removed has a dormant pair";
        seen[link / 2]++;
        previous = link;
        link = dormant->next[link % 2];
    }
    return NULL;
}

/// `seen` has 2 for each pair's first slot.
static const char *check_slots(const Pairs *pairs, uint8_t *seen) {
    for (uint32_t slot = 0; slot < pairs->manifolds.count; slot++)
        if (seen[slot] == 2)
            for (uint32_t next = slot; (next = pairs_next_slot(pairs, next)) != NO_SLOT;)
                seen[next] += 4;
    for (size_t i = 0; i < pairs->free_slots.count; i++) seen[pairs->free_slots.items[i]] += 2;
    for (uint32_t slot = 0; slot < pairs->manifolds.count; slot++)
        if (seen[slot] != 2 && (seen[slot] != 4 || pairs->extras.count == 0))
            return "a slot is not just one of active, dormant, chained and free";
    return NULL;
}

static const char *check_pairs(const tp_world *world, uint8_t *seen) {
    const Pairs *pairs = &world->pairs;
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        for (size_t i = 0; i < pairs->active[kind].count; i++) {
            Pair pair = pairs->active[kind].items[i];
            if (pair.slot >= pairs->manifolds.count) return "a pair has no slot";
            seen[pair.slot] += 2;
            if ((world->bodies.flags.items[pair.a] | world->bodies.flags.items[pair.b]) & BODY_GONE)
                continue;
            if (pair_order(&world->bodies, &pair.a, &pair.b) != kind)
                return "a pair is in the list of another kind";
            if (!world->broad_phase.has_revisits
                && !bodies_may_collide(&world->bodies, pair.a, pair.b))
                return "a pair's bodies may not collide";
        }
    }
    for (BodyId id = GROUND; id < pairs->first_dormant.count; id++) {
        const char *problem = check_dormant_list(world, id, seen);
        if (problem) return problem;
    }
    return check_slots(pairs, seen);
}

static const char *check_sensor_pairs(const tp_world *world) {
    const BodyFlags *flags = world->bodies.flags.items;
    for (size_t i = 0; i < world->pairs.sensed.count; i++) {
        SensorPair pair = world->pairs.sensed.items[i];
        if ((flags[pair.sensor] | flags[pair.visitor]) & BODY_NEW_BOUNDS) continue;
        if (!(flags[pair.sensor] & BODY_SENSOR)
            || !bodies_may_sense(&world->bodies, pair.sensor, pair.visitor)
            || !broad_phase_overlap(&world->broad_phase, pair.visitor, pair.sensor))
            return "a sensor is paired with a body that it cannot notice";
    }
    return world->pairs.ended.count > 0 ? "a contact's end has not been reported" : NULL;
}

static const char *check_rolling(const tp_world *world) {
    for (size_t slot = 0; slot < world->solver.rolling_torques.count; slot++)
        if (!vec3_is_finite(world->solver.rolling_torques.items[slot]))
            return "a torque of rolling resistance is not finite";
    return NULL;
}

static bool entry_contains(const Tree *tree, int level, size_t entry, const Bounds *bounds) {
    const TreeNode *node = &tree->levels[level].items[entry / TREE_FAN];
    size_t i = entry % TREE_FAN;
    Bounds outer = bounds_between(vec3(node->low[0][i], node->low[1][i], node->low[2][i]),
                                  vec3(node->high[0][i], node->high[1][i], node->high[2][i]));
    return bounds_overhang(bounds, &outer) <= 0;
}

static const char *check_tree(const tp_world *world, uint8_t *seen) {
    const Tree *tree = &world->broad_phase.tree;
    if (tree->item_count != world->bodies.live_count) return "the tree has a wrong number of items";
    for (BodyId id = GROUND + 1; id < world->bodies.count; id++) {
        if (world->bodies.flags.items[id] & (BODY_GONE | BODY_CARRIER)) continue;
        const Bounds *bounds = &tree->bounds.items[id];
        Bounds centre =
            bounds_between(world->bodies.items[id].position, world->bodies.items[id].position);
        size_t entry = tree->leaf_of.items[id];
        if (tree->item_at.items[entry] != id) return "a body is not in its leaf";
        if (bounds_overhang(&centre, bounds) > 0) return "a body is outside its bounds";
        for (int level = 0; level < tree->height; level++, entry /= TREE_FAN)
            if (!entry_contains(tree, level, entry, bounds))
                return "a node of the tree does not contain its items";
    }
    const Ids *changed = &world->broad_phase.changed;
    for (size_t i = 0; i < changed->count; i++) seen[changed->items[i]]++;
    for (BodyId id = GROUND; id < world->bodies.count; id++)
        if (seen[id] != (world->bodies.flags.items[id] & BODY_NEW_BOUNDS ? 1 : 0))
            return "the list of changed bounds and the flags disagree";
    return NULL;
}

/// The last step's. Bodies that woke after they were built are at the end of the awake list.
static const char *check_islands(const tp_world *world, uint8_t *seen) {
    const Islands *islands = &world->islands;
    const char *const problem = "the islands do not partition the awake bodies";
    size_t total = 0;
    for (size_t i = 0; i < islands->list.count; i++) {
        if (islands->list.items[i].first_body != total) return problem;
        total += islands->list.items[i].body_count;
    }
    if (total != islands->bodies.count) return problem;
    for (size_t i = 0; i < total; i++)
        if (seen[islands->bodies.items[i]]++) return problem;
    const BodyId *awake = world->bodies.awake.items;
    for (size_t i = 1; i < world->bodies.still_awake; i++)
        if (seen[awake[i]] && !seen[awake[i - 1]]) return problem;
    return NULL;
}

static const char *check_members(const Bodies *bodies, const Piece *piece, uint32_t index,
                                 uint8_t *seen) {
    uint32_t count = 0;
    const BodyFlags *flags = bodies->flags.items,
                    shared = MOTION_STATIC | MOTION_DYNAMIC | BODY_AWAKE;
    for (BodyId id = piece->first; id != GROUND; id = bodies->members.items[id].next, count++) {
        const Member *member = &bodies->members.items[id];
        if (seen[id]++ || member->piece != index || member->carrier != piece->carrier)
            return "a piece lists a body that is not its own";
        if ((flags[id] ^ flags[piece->carrier]) & shared)
            return "a member does not move as its piece does";
    }
    return count == piece->count && count > (piece->carrier != GROUND)
               ? NULL
               : "a piece has a wrong count";
}

static const char *check_pieces(const tp_world *world, uint8_t *seen) {
    const Bodies *bodies = &world->bodies;
    const Masonry *masonry = &world->masonry;
    for (uint32_t i = 0; i < masonry->pieces.count; i++) {
        const char *problem = masonry->pieces.items[i].id == 0
                                  ? NULL
                                  : check_members(bodies, &masonry->pieces.items[i], i, seen);
        if (problem) return problem;
    }
    for (BodyId id = GROUND; id < bodies->count; id++)
        if (seen[id] != (bodies->flags.items[id] & BODY_BONDED ? 1 : 0))
            return "a bonded body is in no piece";
    for (size_t i = 0; i < masonry->bonds.count; i++) {
        const Bond *bond = &masonry->bonds.items[i];
        const BodyId a = bond->body[0], b = bond->body[1];
        if (bond->state == TP_BOND_GONE) continue;
        if (!seen[b]
            || !(seen[a] ? bodies->members.items[a].piece == bodies->members.items[b].piece
                         : bodies->flags.items[a] & bodies->flags.items[b] & MOTION_STATIC))
            return "a bond is not within one piece";
        if (!isfinite(bond->share)) return "a bond's load is not finite";
    }
    return NULL;
}

const char *world_validate(tp_world *world) {
    static Check *const checks[] = {check_states,   check_shapes, check_awake_list,
                                    check_sleepers, check_pairs,  check_tree,
                                    check_islands,  check_placed, check_pieces};
    size_t size =
        world->bodies.count + world->pairs.manifolds.count + world->bodies.shapes.entries.count;
    uint8_t *seen = array_reserve(&world->validator.seen, size);
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < sizeof checks / sizeof *checks; i++) {
        memset(seen, 0, size);
        problem = checks[i](world, seen);
    }
    if (!problem) problem = check_sensor_pairs(world);
    if (!problem) problem = check_rolling(world);
    for (int thread = 0; !problem && thread < TP_MAX_THREADS; thread++)
        if (!colouring_is_valid(&world->solver.scratch[thread].graph.contacts)
            || !colouring_is_valid(&world->solver.scratch[thread].graph.joints))
            problem = "a bundle has a moving body twice";
    return problem;
}

void world_validate_step(tp_world *world) {
    world->validator.credit += (int64_t)world->bodies.awake.count + 64;
    if (world->validator.credit < (int64_t)world->bodies.count) return;
    world->validator.credit = 0;
    const char *problem = world_validate(world);
    if (!problem) return;
    fprintf(stderr, "topple-physics: after a step, %s\n", problem);
    abort();
}

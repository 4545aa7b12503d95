#include "server/lab/measurement/world_marks.h"

#include <assert.h>

#include "server/lab/measurement/joint_load.h"
#include "server/lab/measurement/touch.h"
#include "server/scene/body.h"
#include "server/scene/convert.h"

static_assert(SCENE_MAX_JOINTS <= MAX_MARKED_JOINTS, "a page can name each");

/// A body is swept when a step takes it further than this share of its least extent.
#define FAST_SHARE 0.25f

typedef struct {
    WorldMarks *marks;
    SlotMap slots;
} GatherContext;

static void add(WorldMarks *marks, const Sighting *sighting, Vec3 centre, float radius) {
    for (uint32_t show = 1; show <= SURVEY_SHOWS; show <<= 1)
        if (sighting->shows & show) marks->mark_counts[show] += sighting_mark_count(sighting, show);
    if (sighting->shows == 0 || marks->spheres.count == MAX_GATHERED) return;
    array_push(&marks->sightings, *sighting);
    array_push(&marks->spheres, (SightingSphere){centre, radius, sighting->shows, 0});
}

/// The solver gives the impulse of a whole contact. Its points take their springs' part of that by
/// their forces, and equal parts of the rest, which is an impact's.
static void share_impulse(const tp_contact *contact, SightedContact *sighted) {
    float spring_total = 0;
    for (int i = 0; i < contact->point_count; i++) {
        if (!contact_point_touches(contact, i)) continue;
        const tp_contact_point *point = &contact->points[i];
        sighted->points[sighted->point_count++] = (SightedPoint){
            vec3_from_physics(point->position), point->force / TICKS_PER_SECOND, point->gap};
        spring_total += point->force / TICKS_PER_SECOND;
    }
    for (uint32_t i = 0; i < sighted->point_count; i++) {
        float *impulse = &sighted->points[i].impulse;
        if (spring_total > contact->impulse && spring_total > 0)
            *impulse *= contact->impulse / spring_total;
        else
            *impulse += (contact->impulse - spring_total) / (float)sighted->point_count;
    }
}

static void sight_contact(void *context, const tp_contact *contact) {
    const GatherContext *gather = context;
    SlotMap slots = gather->slots;
    if (!contact_touches(contact)) return;
    Sighting sighting = {
        .slot = slots.slot_of(slots.context, (EntityId)contact->user_data_b),
        .shows = SHOW_CONTACTS,
        .contact = {.other = NO_SLOT, .normal = vec3_from_physics(contact->normal)}};
    SightedContact *sighted = &sighting.contact;
    if (!contact_is_with_ground(contact)) {
        sighted->other = slots.slot_of(slots.context, (EntityId)contact->user_data_a);
        if (sighted->other == NO_SLOT) return;
    }
    share_impulse(contact, sighted);
    if (sighting.slot == NO_SLOT || sighted->point_count == 0) return;

    Vec3 low = sighted->points[0].position, high = low;
    for (uint32_t i = 1; i < sighted->point_count; i++) {
        low = vec3_min(low, sighted->points[i].position);
        high = vec3_max(high, sighted->points[i].position);
    }
    add(gather->marks, &sighting, vec3_lerp(low, high, 0.5f), vec3_distance(low, high) / 2);
}

/// A client has it from the body's centre of mass.
static Vec3 anchor_of(const Game *game, const JointSide *side) {
    if (side->body == NO_ENTITY) return side->anchor;
    return vec3_sub(side->anchor, game->entities.items[side->body].centre);
}

static void sight_joint(WorldMarks *marks, const Game *game, JointId id, SlotMap slots) {
    const Joint *joint = &game->joints.items[id];
    JointMark mark = {.id = id,
                      .anchor = anchor_of(game, &joint->b),
                      .has_length = joint_has_length(joint->kind),
                      .other = NO_SLOT,
                      .other_anchor = anchor_of(game, &joint->a)};
    tp_joint_state state;
    if (!joint_load_read(game, id, &state, &mark.load)) return;
    mark.slot = slots.slot_of(slots.context, joint->b.body);
    if (mark.slot == NO_SLOT) return;
    if (joint->a.body != NO_ENTITY) mark.other = slots.slot_of(slots.context, joint->a.body);
    Vec3 point = vec3_from_physics(state.anchor_b);
    if (mark.has_length) point = vec3_lerp(point, vec3_from_physics(state.anchor_a), 0.5f);
    add(marks, &(Sighting){mark.slot, SHOW_JOINTS, .joint = mark}, point, 0);
}

/// One that cannot break counts at most as one that bears half of its strength.
static void sight_joints(WorldMarks *marks, const Game *game, SlotMap slots) {
    size_t first = marks->sightings.count;
    for (JointId id = 0; id < game->joints.count; id++) sight_joint(marks, game, id, slots);
    float most_force = 1;
    for (size_t i = first; i < marks->sightings.count; i++)
        most_force = float_max(most_force, marks->sightings.items[i].joint.load.force);
    for (size_t i = first; i < marks->sightings.count; i++) {
        const JointLoad *load = &marks->sightings.items[i].joint.load;
        float share = load->share < 0 ? 0.5f * load->force / most_force : load->share;
        marks->spheres.items[i].urgency = fminf(fmaxf(share, joint_error_share(load)), 1);
    }
}

static bool is_swept(const Entity *entity, const tp_body_details *details) {
    Vec3 extent = shape_extent(entity->shape);
    float least = float_min(extent.x, float_min(extent.y, extent.z));
    return details->allowed < 1
           || vec3_length(vec3_from_physics(details->move)) > FAST_SHARE * least;
}

static uint32_t island_hash(uint32_t label) {
    return (label + 1) * 0x9e3779b1U >> (32 - ISLAND_BITS);
}

static void sight_body(WorldMarks *marks, const Game *game, EntityId id, uint32_t slot) {
    const Entity *entity = &game->entities.items[id];
    EntityState state = game_entity_state(game, id);
    tp_body_details details;
    tp_body_get_details(game->world, entity->body, &details);
    Vec3 move = vec3_from_physics(details.move);
    Vec3 from = vec3_add_scaled(entity_centre(entity, state.pose), move, -details.allowed);
    Sighting sighting = {.slot = slot,
                         .shows = SHOW_BOUNDS,
                         .body = {.low = vec3_from_physics(details.low),
                                  .high = vec3_from_physics(details.high),
                                  .is_asleep = !state.awake,
                                  .velocity = state.velocity,
                                  .spin = state.angular_velocity,
                                  .from = from,
                                  .to = vec3_add(from, move),
                                  .allowed = details.allowed}};
    if (entity_is_dynamic(entity) && marks->shows & SHOW_ISLANDS) {
        sighting.shows |= SHOW_ISLANDS;
        sighting.body.island = island_hash(marks->islands.items[entity->body.index]);
    }
    if (state.awake) sighting.shows |= SHOW_VELOCITIES;
    if (state.awake && is_swept(entity, &details)) sighting.shows |= SHOW_SWEEPS;
    sighting.shows &= marks->shows;
    Vec3 middle = quat_rotate(state.pose.orientation, shape_middle(entity->shape));
    add(marks, &sighting, vec3_add(state.pose.position, middle),
        vec3_length(shape_extent(entity->shape)) / 2 + vec3_length(move));
}

static void label_islands(WorldMarks *marks, const Game *game) {
    size_t count = 0;
    for (EntityId id = 0; id < game->entities.count; id++) {
        size_t index = game->entities.items[id].body.index;
        if (index >= count) count = index + 1;
    }
    array_resize(&marks->islands, count);
    tp_world_label_islands(game->world, marks->islands.items, count);
}

void world_marks_gather(WorldMarks *marks, const Game *game, uint32_t shows, SlotMap slots) {
    marks->shows = shows;
    array_clear(&marks->sightings);
    array_clear(&marks->spheres);
    for (uint32_t show = 1; show <= SURVEY_SHOWS; show <<= 1) marks->mark_counts[show] = 0;
    if (shows & SHOW_ISLANDS) label_islands(marks, game);
    bool shows_bodies = shows & ~(uint32_t)(SHOW_CONTACTS | SHOW_JOINTS);
    for (EntityId id = 0; shows_bodies && id < game->entities.count; id++) {
        uint32_t slot =
            game->entities.items[id].is_alive ? slots.slot_of(slots.context, id) : NO_SLOT;
        if (slot != NO_SLOT) sight_body(marks, game, id, slot);
    }
    if (shows & SHOW_JOINTS) sight_joints(marks, game, slots);
    if (shows & SHOW_CONTACTS)
        tp_world_visit_contacts(game->world, true, sight_contact, &(GatherContext){marks, slots});
}

uint32_t world_marks_count(const WorldMarks *marks, uint32_t shows) {
    uint32_t count = 0;
    for (uint32_t show = 1; show <= SURVEY_SHOWS; show <<= 1)
        if (shows & show) count += marks->mark_counts[show];
    return count;
}

void world_marks_free(WorldMarks *marks) {
    array_free(&marks->sightings);
    array_free(&marks->spheres);
    array_free(&marks->islands);
}

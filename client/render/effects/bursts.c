#include "client/render/effects/bursts.h"

#include "client/render/appearance.h"
#include "common/math/random.h"
#include "common/protocol/limits.h"

#define LIGHTEST_THUD 1.5f  // N s
#define CRUMBLING_IMPULSE 1500.0f
#define CRUMBLED_AREA 20.0f  // dm^2, by that impulse
#define AMPLE_COVER 256.0f
#define DUST_COVER_SHARE 0.55f  // of what is left; those that fade out take a third more
#define SAME_HIT_TICKS 12
#define SAME_HIT_REACH 1.5f  // m
#define FLOOR_ABOVE 0.5f     // m: an impact is rounded, and may seem to be under the terrain
#define FLOOR_BELOW 4.0f

static const Colour WHITE_HOT = {255, 246, 214, 255}, FLAME = {255, 168, 36, 255},
                    EMBER = {226, 66, 12, 255}, SOOT = {58, 52, 50, 255},
                    GLINT = {200, 226, 255, 255};

/// What a crack leaves of each material.
static const struct {
    uint32_t dust, chips;  // colours
    float thickness;       // of the dust
    float glint;           // of the chips
} DEBRIS[MATERIAL_KIND_COUNT] = {
    [MATERIAL_NONE] = {0xcdc1a8, 0x7d7464, 1, 0},
    [MATERIAL_STONE] = {0xcfc7b8, 0x6f6a60, 1, 0},
    [MATERIAL_BRICK] = {0xcfae98, 0x84432e, 1, 0},
    [MATERIAL_WOOD] = {0xcdb68e, 0xd2a868, 0.35f, 0},
    [MATERIAL_STEEL] = {0, 0xffa824, 0, 1},
    [MATERIAL_GLASS] = {0, 0xbfeef0, 0, 1},
    [MATERIAL_ICE] = {0xeaf4fb, 0xcfeaff, 0.45f, 1},
    [MATERIAL_RUBBER] = {0, 0x28282a, 0, 0},
};

/// One burst at one moment.
typedef struct {
    Particles *particles;
    Vec3 centre;
    uint32_t kind;
    float size;
    float age;  // s
    uint64_t seed;
    CastHit floor;  // the plane of the terrain under it; its normal is zero for none
    MaterialKind material;
    float density;  // the share of its cloud's puffs to draw
} BurstFrame;

/// Each particle has its own numbers, so that it does not change when another ends.
static Random random_for(const BurstFrame *burst, int part, int particle) {
    return (Random){burst->seed + (uint64_t)(part * 1000 + particle)};
}

/// From 0 to 1, fast at first, as a thing moves that the air slows down.
static float eased(float fraction) {
    float left = 1 - float_min(fraction, 1);
    return 1 - left * left * left;
}

static Vec3 above_ground(const BurstFrame *burst, Vec3 point) {
    float height = vec3_dot(vec3_sub(point, burst->floor.point), burst->floor.normal);
    if (height < 0) point = vec3_add_scaled(point, burst->floor.normal, -2 * height);
    if (burst->particles->picture->has_ground) point.y = fabsf(point.y);
    return point;
}

// ---- Parts ----

static void add_glare(const BurstFrame *burst, float radius, float life, Colour colour) {
    float spent = burst->age / life;
    if (spent >= 1) return;
    particles_add_puff(burst->particles,
                       (Puff){burst->centre, radius * (0.7f + 0.3f * eased(spent)),
                              colour_fade(colour, 1 - spent * spent), .glow = 255});
}

static Vec3 spark_at(const BurstFrame *burst, Vec3 velocity, float age) {
    Vec3 point = vec3_add_scaled(burst->centre, velocity, age / (1 + 2.5f * age));
    point.y -= 3.5f * age * age;
    return above_ground(burst, point);
}

static void add_sparks(const BurstFrame *burst, int count, float speed, float life, Colour colour) {
    for (int i = 0; i < count && burst->age < life; i++) {
        Random random = random_for(burst, 0, i);
        float spent = burst->age / (life * random_between(&random, 0.5f, 1));
        if (spent >= 1) continue;
        Vec3 velocity =
            vec3_scale(random_direction(&random), speed * random_between(&random, 0.4f, 1));
        velocity.y += 0.25f * speed;
        Colour now = colour_fade(colour_mix(WHITE_HOT, colour, 0.4f + 2 * spent), 3 * (1 - spent));
        LineEnd head = {spark_at(burst, velocity, burst->age), 0.03f, now};
        LineEnd tail = {spark_at(burst, velocity, float_max(burst->age - 0.09f, 0)), 0.01f,
                        colour_fade(now, 0.2f)};
        particles_add_line(burst->particles, (WorldLine){tail, head, 2.8f, 0.6f});
    }
}

static void add_dust(const BurstFrame *burst, int count, float reach, float life) {
    bool is_dusty = DEBRIS[burst->material].thickness > 0;
    Colour dust = colour_from_hex(DEBRIS[is_dusty ? burst->material : MATERIAL_NONE].dust);
    for (int i = 0; i < count; i++) {
        Random random = random_for(burst, 1, i);
        float spent = burst->age / (life * random_between(&random, 0.7f, 1));
        if (spent >= 1) continue;
        Vec3 way = random_direction(&random);
        way.y = 0.3f * way.y + 0.45f * spent;
        Vec3 position = vec3_add_scaled(burst->centre, way, reach * eased(spent));
        float opacity = 0.5f * float_min(0.3f + 12 * spent, 1) * (1 - spent) * (1 - 0.5f * spent);
        particles_add_puff(burst->particles,
                           (Puff){above_ground(burst, position),
                                  reach * (0.3f + 0.5f * eased(spent)), colour_fade(dust, opacity),
                                  .billow = 200, .turn = (uint8_t)random_bits(&random)});
    }
}

/// Balls of fire that swell, cool to smoke and rise. The first are the outermost, and cool soonest.
static void add_flames(const BurstFrame *burst, int count, float reach, float life) {
    float spent = burst->age / life;
    for (int i = 0; i < count && spent < 1; i++) {
        Random random = random_for(burst, 2, i);
        float inner = (float)i / (float)count, grown = eased(4 * spent + 0.08f);
        float cooled = spent * random_between(&random, 3.6f, 4.6f) * (1.35f - 0.75f * inner);
        Vec3 position = vec3_add_scaled(burst->centre, random_direction(&random),
                                        reach * (0.85f - 0.55f * inner) * (grown + 0.3f * spent));
        position = above_ground(burst, position);
        position.y += reach * spent * spent * (0.8f + inner);
        Colour colour =
            colour_mix(colour_mix(FLAME, EMBER, 1.6f * cooled - 0.2f), SOOT, 2.2f * cooled - 1.3f);
        particles_add_puff(burst->particles,
                           (Puff){position, reach * (0.5f * grown + 0.2f * spent),
                                  colour_fade(colour, 1.7f * (1 - spent) * (1 - spent)),
                                  .glow = (uint8_t)(255 * float_clamp(1.6f - 1.6f * cooled, 0, 1)),
                                  .billow = 255, .turn = (uint8_t)random_bits(&random)});
    }
}

/// Dust that spurts out, sinks and swells. Near the ground it rolls outwards and upwards.
static void add_cloud(const BurstFrame *burst, int count, float reach, float life) {
    float thickness = DEBRIS[burst->material].thickness * float_min(0.3f + 0.1f * reach, 0.6f);
    Colour pale = colour_from_hex(DEBRIS[burst->material].dust);
    for (int i = 0; i < count && thickness > 0; i++) {
        Random random = random_for(burst, 3, i);
        float spent = burst->age / (life * random_between(&random, 0.6f, 1));
        if (spent >= 1) continue;
        float spread = 0.5f * eased(7 * spent) + 0.9f * eased(spent);
        Vec3 way = random_direction(&random);
        way.y = 0.3f * way.y - 0.2f * spent;
        Vec3 position = above_ground(burst, vec3_add_scaled(burst->centre, way, reach * spread));
        position.y += 0.5f * reach * sqrtf(spent) * random_between(&random, 0, 1);
        float radius = reach * (0.16f + 0.55f * spread) * random_between(&random, 0.7f, 1.1f);
        float opacity =
            thickness * float_min(0.4f + 20 * spent, 1) * (1 - spent) * (1 - 0.4f * spent);
        // Fewer are each thicker, and one that is dropped fades.
        float place = random_between(&random, 0, 0.75f) / burst->density;
        opacity *= float_clamp(4 - 4 * place, 0, 1) * float_min(1 / sqrtf(burst->density), 1.6f);
        Colour colour = colour_mix(pale, SOOT, random_between(&random, 0, 0.3f) * (1 - spent));
        float turn =
            random_between(&random, 64, 320) + random_between(&random, -50, 50) * eased(spent);
        particles_add_puff(burst->particles, (Puff){position, radius, colour_fade(colour, opacity),
                                                    .billow = 210, .turn = (uint8_t)lrintf(turn)});
    }
}

/// Bits that tumble as they fall. Those of glass and ice flash whenever they face the sun.
static void add_chips(const BurstFrame *burst, int count, float speed, float life) {
    float glint = DEBRIS[burst->material].glint, age = burst->age;
    Colour own = colour_from_hex(DEBRIS[burst->material].chips);
    for (int i = 0; i < count && age < life; i++) {
        Random random = random_for(burst, 4, i);
        float spent = age / (life * random_between(&random, 0.5f, 1));
        Vec3 way = random_direction(&random), other = random_direction(&random);
        Vec3 point = vec3_add_scaled(vec3_add_scaled(burst->centre, other, 0.1f * speed), way,
                                     speed * random_between(&random, 0.2f, 1) * age / (1 + age));
        point.y += age * (1.2f - 4.5f * age);
        if (spent >= 1 || vec3_distance(point, above_ground(burst, point)) > 0) continue;
        SinCos turn = float_sin_cos(age * random_between(&random, 9, 24) + (float)i);
        float size = random_between(&random, 0.012f, 0.035f);
        float flash = glint * float_max(5 * fabsf(turn.sin) - 4, 0);
        Vec3 half = vec3_add_scaled(vec3_scale(way, turn.cos), other, turn.sin);
        half =
            vec3_scale(half, size * (burst->material == MATERIAL_WOOD || glint > 0 ? 2.5f : 1.2f));
        Colour colour = colour_fade(colour_mix(own, GLINT, flash), 4 * (1 - spent));
        float radius = size * (glint > 0 ? 0.3f : 0.7f);
        particles_add_line(burst->particles,
                           (WorldLine){{vec3_sub(point, half), radius, colour},
                                       {vec3_add(point, half), 0.3f * radius, colour},
                                       0.6f + 1.6f * flash,
                                       flash});
        if (flash > 0.5f && i % 3 == 0)
            particles_add_puff(burst->particles,
                               (Puff){point, 3.5f * size * flash,
                                      colour_fade(GLINT, 4 * (1 - spent)), .glow = 255});
    }
}

// ---- Types ----

static void draw_thud(const BurstFrame *burst) {
    add_dust(burst, 2 + (int)(1.5f * burst->size), 0.8f * burst->size, 1.3f);
}

static void draw_break(const BurstFrame *burst) {
    float size = float_clamp(burst->size, 0.5f, 1.2f);
    add_dust(burst, 4, 0.6f * size, 0.9f);
    add_glare(burst, 0.6f * size, 0.12f, WHITE_HOT);
    add_sparks(burst, (int)(18 * size), 6 * size, 0.6f, FLAME);
}

#define CLOUD_REACH 1.8f  // m, for each unit of size
#define CLOUD_LIFE 5.0f   // s

static void draw_crack(const BurstFrame *burst) {
    float size = burst->size;
    bool glints = DEBRIS[burst->material].glint > 0;
    // What comes loose high up thins out as it falls, and near the floor it has nowhere to go.
    float height = burst->particles->picture->has_ground ? burst->centre.y : INFINITY;
    if (vec3_length(burst->floor.normal) > 0) height = burst->centre.y - burst->floor.point.y;
    float lowness = float_clamp(1.3f - height / FLOOR_BELOW, 0, 1);
    if (burst->density > 0)
        add_cloud(burst, 3 + (int)(1.5f * size), CLOUD_REACH * size * (1 + 0.6f * lowness),
                  CLOUD_LIFE * float_min(0.15f + 0.3f * size + 0.45f * lowness * size, 1));
    add_chips(burst, (int)(glints ? 10 + 20 * size : 12 * size), 3 + 2 * size, 1.4f);
}

static void draw_hit(const BurstFrame *burst) {
    if (burst->kind == IMPACT_BREAK) {
        draw_break(burst);
        return;
    }
    float size = burst->size;
    bool is_heavy = burst->kind == SHOT_ARTILLERY;
    Colour colour = is_heavy ? FLAME : shot_colour((ShotType)burst->kind);
    if (burst->material != MATERIAL_NONE) size *= 0.6f;  // its cracks raise the dust
    if (is_heavy) add_dust(burst, 7, 1.5f * size, 1.8f);
    if (burst->kind == SHOT_PISTOL) add_dust(burst, 3, 0.7f * size, 0.8f);
    if (burst->kind == SHOT_FIREBALL) add_flames(burst, 6, 1.1f * size, 1);
    add_glare(burst, 1.5f * size, 0.16f, colour_mix(colour, WHITE_HOT, 0.4f));
    add_sparks(burst, (int)(26 * size), 7 + 7 * size, 0.7f, colour);
}

static void draw_blast(const BurstFrame *burst) {
    float reach = 3 * burst->size;
    add_flames(burst, 18, reach, 2);
    add_glare(burst, 2.2f * reach, 0.2f, WHITE_HOT);
    add_sparks(burst, 56, 10 * reach, 1.2f, FLAME);

    // A picture has one flash: the one that lights the eye's surroundings most.
    Picture *picture = burst->particles->picture;
    Flash flash = {burst->centre, 1.8f * reach * (1 - burst->age / 0.6f)};
    Vec3 eye = picture->camera.position;
    if (flash.reach * (1 + vec3_distance(eye, picture->flash.position))
        > picture->flash.reach * (1 + vec3_distance(eye, flash.position)))
        picture->flash = flash;
}

static const struct {
    float impulse;  // of an ordinary one
    float smallest, largest;
    float life;   // s
    float reach;  // m, for each unit of size, beyond which nothing of it is drawn
    void (*draw)(const BurstFrame *burst);
} TYPES[BURST_TYPE_COUNT] = {
    [BURST_THUD] = {6, 0.5f, 3, 1.3f, 2, draw_thud},
    [BURST_HIT] = {10, 0.2f, 2.5f, 1.8f, 10, draw_hit},
    [BURST_BLAST] = {125, 0.15f, 4, 2, 20, draw_blast},
    [BURST_CRACK] = {60, 0.25f, 2.2f, CLOUD_LIFE, 12, draw_crack},
};

static BurstType type_of(uint32_t kind) {
    if (kind < SHOT_TYPE_COUNT || kind == IMPACT_BREAK) return BURST_HIT;
    if (kind == IMPACT_CRACK) return BURST_CRACK;
    return kind == IMPACT_BLAST ? BURST_BLAST : BURST_THUD;
}

static uint64_t ring_size(BurstType type) {
    return type == BURST_CRACK ? KEPT_CRACKS : KEPT_BURSTS;
}

/// The heavier a material, the harder a thud that raises dust. Some raise only the ground's.
static float thud_impulse(const Impact *impact) {
    if (impact->material == MATERIAL_NONE) return impact->impulse;
    bool is_dusty = impact->kind == IMPACT_GROUND || impact->material <= MATERIAL_BRICK;
    return is_dusty ? impact->impulse / 40 : 0;
}

/// A picture can afford only so much dust, which is better spread out than piled up.
static bool is_in_a_cloud(const Bursts *bursts, const Burst *crack) {
    for (uint64_t i = 0; i < bursts->added[BURST_CRACK] && i < KEPT_CRACKS; i++) {
        const Burst *other = &bursts->rings[BURST_CRACK][i];
        if (!other->is_clouded && DEBRIS[other->impact.material].thickness > 0
            && crack->impact.tick - other->impact.tick < TICKS_PER_SECOND
            && other->size > 0.75f * crack->size
            && vec3_distance(other->impact.position, crack->impact.position)
                   < CLOUD_REACH * other->size)
            return true;
    }
    return false;
}

/// A shell meets several stones of a wall at once, and should flash once.
static bool repeats_a_hit(const Bursts *bursts, const Impact *hit) {
    for (uint64_t i = 0; i < bursts->added[BURST_HIT] && i < KEPT_BURSTS; i++) {
        const Impact *other = &bursts->rings[BURST_HIT][i].impact;
        if (other->kind == hit->kind && hit->tick - other->tick < SAME_HIT_TICKS
            && other->impulse > 0.1f * hit->impulse
            && vec3_distance(other->position, hit->position) < SAME_HIT_REACH)
            return true;
    }
    return false;
}

/// Masonry that lands hard crumbles a little, and so adds to the cloud of a collapse.
static Impact as_seen(Impact impact) {
    bool is_masonry = impact.material == MATERIAL_STONE || impact.material == MATERIAL_BRICK;
    if (is_masonry && type_of(impact.kind) == BURST_THUD && impact.impulse > CRUMBLING_IMPULSE) {
        impact.kind = IMPACT_CRACK;
        impact.impulse *= CRUMBLED_AREA / CRUMBLING_IMPULSE;
    }
    return impact;
}

void bursts_add(Bursts *bursts, const Impact *heard) {
    const Impact seen = as_seen(*heard), *impact = &seen;
    BurstType type = type_of(impact->kind);
    float impulse = type == BURST_THUD ? thud_impulse(impact) : impact->impulse;
    if (!(impulse > (type == BURST_THUD ? LIGHTEST_THUD : 0))) return;
    if (type == BURST_HIT && impact->material != MATERIAL_NONE && repeats_a_hit(bursts, impact))
        return;
    float share = impulse / TYPES[type].impulse;
    float size = type == BURST_BLAST ? cbrtf(share) : sqrtf(sqrtf(share));
    Burst burst = {*impact, .size = float_clamp(size, TYPES[type].smallest, TYPES[type].largest)};
    burst.is_clouded = type == BURST_CRACK && is_in_a_cloud(bursts, &burst);
    bursts->rings[type][bursts->added[type]++ % ring_size(type)] = burst;
}

static uint64_t seed_of(const Impact *impact) {
    int64_t place = llrintf(vec3_dot(impact->position, vec3(101, 1009, 10007)));
    return random_bits(&(Random){((uint64_t)impact->tick << 32) + (uint64_t)place});
}

static void draw_ring(const Bursts *bursts, BurstType type, double tick, float density,
                      Particles *particles) {
    uint64_t end = bursts->added[type], kept = ring_size(type);
    for (uint64_t i = end > kept ? end - kept : 0; i < end; i++) {
        const Burst *burst = &bursts->rings[type][i % kept];
        const Impact *impact = &burst->impact;
        float age = (float)(tick - (double)impact->tick) / TICKS_PER_SECOND;
        if (age < 0 || age >= TYPES[type].life
            || !particles_can_see(particles, impact->position, TYPES[type].reach * burst->size))
            continue;
        CastHit floor;
        terrain_find_floor(particles->terrain, vec3_add(impact->position, vec3(0, FLOOR_ABOVE, 0)),
                           FLOOR_ABOVE + FLOOR_BELOW, &floor);
        TYPES[type].draw(&(BurstFrame){particles, impact->position, impact->kind, burst->size, age,
                                       seed_of(impact), floor, impact->material,
                                       burst->is_clouded ? 0 : density});
    }
}

/// Dust that would cover the picture too many times is thinned everywhere alike, or the first
/// clouds of a collapse would leave nothing for the last.
void bursts_draw(const Bursts *bursts, BurstType type, double tick, Particles *particles) {
    float density = 1;
    if (type == BURST_CRACK) {
        Picture *picture = particles->picture;
        size_t puffs = picture->puffs.count, lines = picture->lines.count;
        Particles trial = *particles;
        trial.cover = AMPLE_COVER;
        draw_ring(bursts, type, tick, 1, &trial);
        float wanted = AMPLE_COVER - trial.cover, granted = DUST_COVER_SHARE * particles->cover;
        if (wanted <= granted) {
            particles->cover -= wanted;
            return;
        }
        picture->puffs.count = puffs;
        picture->lines.count = lines;
        density = granted / wanted;
    }
    draw_ring(bursts, type, tick, density, particles);
}

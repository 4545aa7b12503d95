// Box3D, which mixes friction and restitution as Topple does.

#include <math.h>

#include <box3d/box3d.h>

#include "common/base/array.h"
#include "common/base/memory.h"
#include "tests/bench/peers/peer.h"

enum { SUBSTEPS = 4 };  // what Box3D recommends

struct Peer {
    b3WorldId world;
    b3BodyId fixed;  // stands for the world in joints
    ARRAY(b3MeshData *) meshes;
    b3BodyId bodies[];
};

static b3Vec3 to_peer(tp_vec3 v) {
    return (b3Vec3){v.x, v.y, v.z};
}

static tp_vec3 from_peer(b3Vec3 v) {
    return (tp_vec3){v.x, v.y, v.z};
}

/// The c of dv/dt = -c v.
static float damping_rate(float kept_per_second) {
    return -logf(fmaxf(kept_per_second, 1e-30f));
}

static void attach_hull(b3BodyId body, const b3ShapeDef *settings, tp_shape shape) {
    size_t count;
    const tp_vec3 *points = tp_shape_vertices(shape, &count);
    b3HullData *hull = b3CreateHull((const b3Vec3 *)points, (int)count, (int)count);
    b3CreateHullShape(body, settings, hull);
    b3DestroyHull(hull);
}

/// The shape borrows the mesh.
static b3MeshData *create_mesh(tp_shape shape) {
    size_t vertex_count, triangle_count;
    b3MeshDef def = {.vertices = (b3Vec3 *)tp_shape_vertices(shape, &vertex_count),
                     .indices = (int32_t *)tp_shape_triangles(shape, &triangle_count),
                     .identifyEdges = true};
    def.vertexCount = (int)vertex_count;
    def.triangleCount = (int)triangle_count;
    return b3CreateMesh(&def, NULL, 0);
}

static void attach_shape(Peer *peer, b3BodyId body, const tp_body_def *def) {
    tp_shape shape = def->shape;
    b3ShapeDef settings = b3DefaultShapeDef();
    if (shape.kind != TP_MESH) settings.density = def->mass / tp_shape_get_details(shape).volume;
    settings.baseMaterial.friction = def->friction;
    settings.baseMaterial.restitution = def->restitution;
    if (shape.kind == TP_BOX) {
        b3BoxHull hull = b3MakeBoxHull(shape.size.x / 2, shape.size.y / 2, shape.size.z / 2);
        b3CreateHullShape(body, &settings, &hull.base);
    } else if (shape.kind == TP_HULL) {
        attach_hull(body, &settings, shape);
    } else if (shape.kind == TP_MESH) {
        b3MeshData *mesh = create_mesh(shape);
        array_push(&peer->meshes, mesh);
        b3CreateMeshShape(body, &settings, mesh, (b3Vec3){1, 1, 1});
    } else if (shape.length > 0) {
        b3Capsule capsule = {{0, -shape.length / 2, 0}, {0, shape.length / 2, 0}, shape.radius};
        b3CreateCapsuleShape(body, &settings, &capsule);
    } else {
        b3CreateSphereShape(body, &settings, &(b3Sphere){.radius = shape.radius});
    }
}

static b3BodyId create_body(Peer *peer, const tp_body_def *def) {
    tp_quat q = def->orientation;
    b3BodyDef settings = b3DefaultBodyDef();
    settings.position = to_peer(def->position);
    settings.rotation = (b3Quat){{q.x, q.y, q.z}, q.w};
    if (!def->is_static) {
        settings.type = b3_dynamicBody;
        settings.linearVelocity = to_peer(def->velocity);
        settings.angularVelocity = to_peer(def->angular_velocity);
        settings.linearDamping = damping_rate(def->linear_damping);
        settings.angularDamping = damping_rate(def->angular_damping);
        settings.enableSleep = def->can_sleep;
        settings.gravityScale = def->feels_gravity ? 1 : 0;
        settings.isBullet = !def->feels_gravity;
        settings.allowFastRotation = def->shape.kind == TP_SPHERE;
    }
    b3BodyId body = b3CreateBody(peer->world, &settings);
    attach_shape(peer, body, def);
    return body;
}

Peer *peer_create(const tp_world_def *def, size_t slots) {
    b3WorldDef settings = b3DefaultWorldDef();
    settings.gravity = to_peer(def->gravity);
    settings.enableSleep = def->sleep;
    settings.restitutionThreshold = PEER_BOUNCE_THRESHOLD;
    settings.workerCount = (uint32_t)def->threads;
    Peer *peer = memory_allocate(1, sizeof *peer + slots * sizeof *peer->bodies);
    peer->world = b3CreateWorld(&settings);
    b3BodyDef fixed = b3DefaultBodyDef();
    peer->fixed = b3CreateBody(peer->world, &fixed);

    if (def->has_ground) {
        tp_body_def ground = tp_body_def_default();
        ground.shape = tp_box(PEER_GROUND_WIDTH, PEER_GROUND_DEPTH, PEER_GROUND_WIDTH);
        ground.position.y = -PEER_GROUND_DEPTH / 2;
        ground.friction = def->ground_friction;
        ground.restitution = def->ground_restitution;
        ground.is_static = true;
        create_body(peer, &ground);
    }
    return peer;
}

void peer_destroy(Peer *peer) {
    b3DestroyWorld(peer->world);
    for (size_t i = 0; i < peer->meshes.count; i++) b3DestroyMesh(peer->meshes.items[i]);
    array_free(&peer->meshes);
    free(peer);
}

void peer_add(Peer *peer, size_t slot, const tp_body_def *def) {
    peer->bodies[slot] = create_body(peer, def);
}

void peer_remove(Peer *peer, size_t slot) {
    b3DestroyBody(peer->bodies[slot]);
}

/// Box3D's joints turn about the Z of their frames.
static void attach_joint(b3JointDef *base, b3BodyId a, b3BodyId b, const tp_joint_def *def) {
    b3Quat turn =
        b3ComputeQuatBetweenUnitVectors((b3Vec3){0, 0, 1}, b3Normalize(to_peer(def->axis)));
    base->bodyIdA = a;
    base->bodyIdB = b;
    base->localFrameA = (b3Transform){b3Body_GetLocalPoint(a, to_peer(def->anchor_a)),
                                      b3InvMulQuat(b3Body_GetRotation(a), turn)};
    base->localFrameB = (b3Transform){b3Body_GetLocalPoint(b, to_peer(def->anchor_b)),
                                      b3InvMulQuat(b3Body_GetRotation(b), turn)};
}

void peer_join(Peer *peer, size_t a, size_t b, const tp_joint_def *def) {
    b3BodyId first = a == PEER_WORLD ? peer->fixed : peer->bodies[a];
    const float widest = 0.99f * (float)M_PI;
    float low = fmaxf(def->low, -widest), high = fminf(def->high, widest);
    bool has_limits = isfinite(def->low) || isfinite(def->high);
    if (def->kind == TP_JOINT_HINGE) {
        b3RevoluteJointDef hinge = b3DefaultRevoluteJointDef();
        attach_joint(&hinge.base, first, peer->bodies[b], def);
        hinge.enableLimit = has_limits;
        hinge.lowerAngle = low;
        hinge.upperAngle = high;
        b3CreateRevoluteJoint(peer->world, &hinge);
        return;
    }
    b3SphericalJointDef ball = b3DefaultSphericalJointDef();
    attach_joint(&ball.base, first, peer->bodies[b], def);
    ball.enableConeLimit = def->cone < widest;
    if (ball.enableConeLimit) ball.coneAngle = def->cone;
    ball.enableTwistLimit = has_limits;
    ball.lowerTwistAngle = low;
    ball.upperTwistAngle = high;
    b3CreateSphericalJoint(peer->world, &ball);
}

void peer_prepare(Peer *peer) {
    (void)peer;
}

void peer_push(Peer *peer, size_t slot, tp_vec3 force) {
    b3Body_ApplyForceToCenter(peer->bodies[slot], to_peer(force), false);
}

bool peer_step(Peer *peer) {
    b3World_Step(peer->world, PEER_STEP_SECONDS, SUBSTEPS);
    return true;
}

void peer_get_state(const Peer *peer, size_t slot, tp_body_state *state) {
    b3BodyId body = peer->bodies[slot];
    b3Quat q = b3Body_GetRotation(body);
    state->position = from_peer(b3Body_GetPosition(body));
    state->orientation = (tp_quat){q.v.x, q.v.y, q.v.z, q.s};
    state->velocity = from_peer(b3Body_GetLinearVelocity(body));
    state->angular_velocity = from_peer(b3Body_GetAngularVelocity(body));
    state->awake = b3Body_IsAwake(body);
}

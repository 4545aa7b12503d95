// Bullet, which runs on one thread.

#include <cmath>
#include <map>
#include <memory>
#include <vector>

#include <btBulletDynamicsCommon.h>

#include "tests/bench/peers/peer.h"
#include "tests/bench/peers/shape_key.h"

namespace {

// Boxes rest best on a box, where Bullet finds the whole face at once, and round shapes on a plane.
// So there are two grounds, and these collision groups keep each shape to its own.
enum Group { BOXES = 1, ROUND = 2, FIXED = 4 };

btVector3 to_peer(tp_vec3 v) {
    return {v.x, v.y, v.z};
}

tp_vec3 from_peer(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

// Bullet's bodies turn about their origins, so a hull's points are given about its centre of mass.
btCollisionShape *create_hull(const tp_shape &shape) {
    size_t count;
    const tp_vec3 *points = tp_shape_vertices(shape, &count);
    btVector3 centre = to_peer(tp_shape_get_details(shape).centre);
    auto *hull = new btConvexHullShape;
    for (size_t i = 0; i < count; i++) hull->addPoint(to_peer(points[i]) - centre);
    return hull;
}

// The shape borrows its triangles, so they are a base that comes before it.
struct Triangles {
    explicit Triangles(const tp_shape &shape) {
        size_t count;
        const tp_vec3 *points = tp_shape_vertices(shape, &count);
        for (size_t i = 0; i < count; i++) list.findOrAddVertex(to_peer(points[i]), false);
        const tp_triangle *triangles = tp_shape_triangles(shape, &count);
        for (const tp_triangle *t = triangles; t < triangles + count; t++)
            list.addTriangleIndices(static_cast<int>(t->vertex[0]), static_cast<int>(t->vertex[1]),
                                    static_cast<int>(t->vertex[2]));
    }
    btTriangleMesh list;
};

struct Mesh : Triangles, btBvhTriangleMeshShape {
    explicit Mesh(const tp_shape &shape) : Triangles(shape), btBvhTriangleMeshShape(&list, true) {
    }
};

btCollisionShape *create_shape(const tp_shape &shape) {
    if (shape.kind == TP_HULL) return create_hull(shape);
    if (shape.kind == TP_MESH) return new Mesh(shape);
    if (shape.kind == TP_BOX) return new btBoxShape(to_peer(shape.size) / 2);
    if (shape.length > 0) return new btCapsuleShape(shape.radius, shape.length);
    return new btSphereShape(shape.radius);
}

btScalar mix_friction(const btCollisionObject *a, const btCollisionObject *b) {
    return btSqrt(a->getFriction() * b->getFriction());
}

btScalar mix_restitution(const btCollisionObject *a, const btCollisionObject *b) {
    return btMax(a->getRestitution(), b->getRestitution());
}

}  // namespace

// The world comes last, so that it is destroyed before what it points to.
struct Peer {
    std::map<ShapeKey, std::unique_ptr<btCollisionShape>> shapes;
    btBoxShape slab{btVector3(PEER_GROUND_WIDTH, PEER_GROUND_DEPTH, PEER_GROUND_WIDTH) / 2};
    btStaticPlaneShape plane{{0, 1, 0}, 0};
    btRigidBody ground_for_boxes{0, nullptr, &slab}, ground_for_round{0, nullptr, &plane};
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<btVector3> centres;          // of mass, in each body's own axes
    btRigidBody fixed{0, nullptr, nullptr};  // stands for the world in joints
    std::vector<std::unique_ptr<btTypedConstraint>> joints;

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broad_phase, &solver, &configuration};
    bool sleep = true;
};

Peer *peer_create(const tp_world_def *def, size_t slots) {
    gCalculateCombinedFrictionCallback = mix_friction;
    gCalculateCombinedRestitutionCallback = mix_restitution;
    Peer *peer = new Peer;
    peer->bodies.resize(slots);
    peer->centres.resize(slots);
    peer->sleep = def->sleep;
    peer->world.setGravity(to_peer(def->gravity));
    peer->world.setForceUpdateAllAabbs(false);
    peer->world.getSolverInfo().m_restitutionVelocityThreshold = PEER_BOUNCE_THRESHOLD;
    if (!def->has_ground) return peer;

    peer->ground_for_boxes.translate({0, -PEER_GROUND_DEPTH / 2, 0});
    for (btRigidBody *ground : {&peer->ground_for_boxes, &peer->ground_for_round}) {
        ground->setFriction(def->ground_friction);
        ground->setRestitution(def->ground_restitution);
        peer->world.addRigidBody(ground, FIXED, ground == &peer->ground_for_boxes ? BOXES : ROUND);
    }
    return peer;
}

void peer_destroy(Peer *peer) {
    for (auto &joint : peer->joints) peer->world.removeConstraint(joint.get());
    // Otherwise each body's removal searches all of the pairs.
    btOverlappingPairCache *pairs = peer->broad_phase.getOverlappingPairCache();
    while (int count = pairs->getNumOverlappingPairs()) {
        const btBroadphasePair &last = pairs->getOverlappingPairArray()[count - 1];
        pairs->removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &peer->dispatcher);
    }
    delete peer;
}

void peer_add(Peer *peer, size_t slot, const tp_body_def *def) {
    std::unique_ptr<btCollisionShape> &shape = peer->shapes[shape_key(def->shape)];
    if (!shape) shape.reset(create_shape(def->shape));

    tp_quat q = def->orientation;
    btRigidBody::btRigidBodyConstructionInfo settings(def->is_static ? 0 : def->mass, nullptr,
                                                      shape.get());
    if (!def->is_static) shape->calculateLocalInertia(settings.m_mass, settings.m_localInertia);
    settings.m_startWorldTransform =
        btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_peer(def->position));
    peer->centres[slot] = to_peer(tp_shape_get_details(def->shape).centre);
    settings.m_startWorldTransform.setOrigin(settings.m_startWorldTransform * peer->centres[slot]);
    settings.m_friction = def->friction;
    settings.m_restitution = def->restitution;
    settings.m_linearDamping = 1 - def->linear_damping;
    settings.m_angularDamping = 1 - def->angular_damping;
    peer->bodies[slot] = std::make_unique<btRigidBody>(settings);
    btRigidBody *body = peer->bodies[slot].get();
    if (def->is_static) return peer->world.addRigidBody(body, FIXED, BOXES | ROUND);

    body->setLinearVelocity(to_peer(def->velocity));
    body->setAngularVelocity(to_peer(def->angular_velocity));
    if (!peer->sleep || !def->can_sleep) body->setActivationState(DISABLE_DEACTIVATION);
    if (!def->feels_gravity) {
        body->setFlags(body->getFlags() | BT_DISABLE_WORLD_GRAVITY);
        body->setCcdMotionThreshold(def->shape.radius);
        // A smaller sphere is swept, so that the shot ends in a contact that the solver sees.
        body->setCcdSweptSphereRadius(0.9f * def->shape.radius);
    }
    peer->world.addRigidBody(body, def->shape.kind == TP_BOX ? BOXES : ROUND,
                             BOXES | ROUND | FIXED);
}

void peer_remove(Peer *peer, size_t slot) {
    peer->world.removeRigidBody(peer->bodies[slot].get());
    peer->bodies[slot].reset();
}

void peer_join(Peer *peer, size_t a, size_t b, const tp_joint_def *def) {
    btRigidBody &first = a == PEER_WORLD ? peer->fixed : *peer->bodies[a],
                &second = *peer->bodies[b];
    bool is_hinge = def->kind == TP_JOINT_HINGE,
         has_limits = std::isfinite(def->low) || std::isfinite(def->high);
    // A hinge turns about the Z of its frames, and a cone lies about their X.
    btQuaternion turn = shortestArcQuat(is_hinge ? btVector3(0, 0, 1) : btVector3(1, 0, 0),
                                        to_peer(def->axis).normalized());
    btTransform in_a =
        first.getWorldTransform().inverseTimes(btTransform(turn, to_peer(def->anchor_a)));
    btTransform in_b =
        second.getWorldTransform().inverseTimes(btTransform(turn, to_peer(def->anchor_b)));
    float low = btMax(def->low, -SIMD_PI), high = btMin(def->high, SIMD_PI),
          cone = btMin(def->cone, SIMD_PI);
    if (is_hinge) {
        auto hinge = std::make_unique<btHingeConstraint>(first, second, in_a, in_b);
        if (has_limits) hinge->setLimit(low, high);
        peer->joints.push_back(std::move(hinge));
    } else if (has_limits || cone < SIMD_PI) {
        auto ball = std::make_unique<btConeTwistConstraint>(first, second, in_a, in_b);
        ball->setLimit(cone, cone, btMax(-low, high));
        peer->joints.push_back(std::move(ball));
    } else {
        peer->joints.push_back(std::make_unique<btPoint2PointConstraint>(
            first, second, in_a.getOrigin(), in_b.getOrigin()));
    }
    peer->world.addConstraint(peer->joints.back().get(), true);
}

void peer_prepare(Peer *) {
}

void peer_push(Peer *peer, size_t slot, tp_vec3 force) {
    peer->bodies[slot]->applyCentralForce(to_peer(force));
}

bool peer_step(Peer *peer) {
    peer->world.stepSimulation(PEER_STEP_SECONDS, 0);
    return true;
}

void peer_get_state(const Peer *peer, size_t slot, tp_body_state *state) {
    const btRigidBody &body = *peer->bodies[slot];
    btQuaternion q = body.getOrientation();
    state->position = from_peer(body.getWorldTransform() * -peer->centres[slot]);
    state->orientation = {q.x(), q.y(), q.z(), q.w()};
    state->velocity = from_peer(body.getLinearVelocity());
    state->angular_velocity = from_peer(body.getAngularVelocity());
    state->awake = body.isActive() && !body.isStaticObject();
}

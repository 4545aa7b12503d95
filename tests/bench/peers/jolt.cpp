// Jolt Physics, which mixes friction and restitution as Topple does.

#include <cmath>
#include <map>
#include <unordered_set>
#include <vector>

#include <Jolt/Jolt.h>  // before the rest of Jolt

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "tests/bench/peers/peer.h"
#include "tests/bench/peers/shape_key.h"

#if defined(JPH_PROFILE_ENABLED) || defined(JPH_EXTERNAL_PROFILE)
#error "Jolt's profiler would slow it; build Jolt with -DPROFILER_IN_DEBUG_AND_RELEASE=OFF"
#endif

using namespace JPH;

namespace {

// Jolt's buffers do not grow. These sizes are for each body.
constexpr uint PAIRS = 12, CONTACTS = 6, SCRATCH_BYTES = 8192;
constexpr uint SPARE_BODIES = 1024;

enum : ObjectLayer { FIXED, MOVING, LAYER_COUNT };

// Everything collides, but for one fixed body with another.
struct Layers : BroadPhaseLayerInterface, ObjectVsBroadPhaseLayerFilter, ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override {
        return LAYER_COUNT;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(static_cast<BroadPhaseLayer::Type>(layer));
    }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a != FIXED || b != FIXED;
    }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return ShouldCollide(a, ObjectLayer{b.GetValue()});
    }
};

// Jolt's joints do not keep their bodies from colliding. A body's subgroup is its slot.
struct JoinedPairs : GroupFilter {
    static uint64 key(uint64 a, uint64 b) {
        return min(a, b) << 32 | max(a, b);
    }
    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        return keys.count(key(a.GetSubGroupID(), b.GetSubGroupID())) == 0;
    }
    std::unordered_set<uint64> keys;
};

Vec3 to_peer(tp_vec3 v) {
    return {v.x, v.y, v.z};
}

tp_vec3 from_peer(Vec3 v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

// The c of v *= 1 - c dt.
float damping_rate(float kept_per_second) {
    return (1 - std::pow(kept_per_second, PEER_STEP_SECONDS)) / PEER_STEP_SECONDS;
}

Ref<Shape> create_hull(const tp_shape &shape) {
    size_t count;
    const tp_vec3 *points = tp_shape_vertices(shape, &count);
    Array<Vec3> corners;
    for (size_t i = 0; i < count; i++) corners.push_back(to_peer(points[i]));
    return ConvexHullShapeSettings(corners).Create().Get();
}

Ref<Shape> create_mesh(const tp_shape &shape) {
    size_t count;
    VertexList vertices;
    const tp_vec3 *points = tp_shape_vertices(shape, &count);
    for (const tp_vec3 *p = points; p < points + count; p++)
        vertices.emplace_back(p->x, p->y, p->z);
    IndexedTriangleList faces;
    const tp_triangle *triangles = tp_shape_triangles(shape, &count);
    for (const tp_triangle *t = triangles; t < triangles + count; t++)
        faces.emplace_back(t->vertex[0], t->vertex[1], t->vertex[2], 0);
    return MeshShapeSettings(std::move(vertices), std::move(faces)).Create().Get();
}

Ref<Shape> create_shape(const tp_shape &shape) {
    if (shape.kind == TP_HULL) return create_hull(shape);
    if (shape.kind == TP_MESH) return create_mesh(shape);
    if (shape.kind == TP_BOX) {
        Vec3 half = to_peer(shape.size) / 2;
        return new BoxShape(half, min(cDefaultConvexRadius, half.ReduceMin() / 2));
    }
    if (shape.length > 0) return new CapsuleShape(shape.length / 2, shape.radius);
    return new SphereShape(shape.radius);
}

Ref<TwoBodyConstraintSettings> create_joint(const tp_joint_def &def) {
    Vec3 axis = to_peer(def.axis).Normalized(), across = axis.GetNormalizedPerpendicular();
    float low = max(def.low, -JPH_PI), high = min(def.high, JPH_PI), cone = min(def.cone, JPH_PI);
    if (def.kind == TP_JOINT_HINGE) {
        auto *hinge = new HingeConstraintSettings;
        hinge->mPoint1 = to_peer(def.anchor_a);
        hinge->mPoint2 = to_peer(def.anchor_b);
        hinge->mHingeAxis1 = hinge->mHingeAxis2 = axis;
        hinge->mNormalAxis1 = hinge->mNormalAxis2 = across;
        hinge->mLimitsMin = low;
        hinge->mLimitsMax = high;
        return hinge;
    }
    if (low == -JPH_PI && high == JPH_PI && cone == JPH_PI) {
        auto *point = new PointConstraintSettings;
        point->mPoint1 = to_peer(def.anchor_a);
        point->mPoint2 = to_peer(def.anchor_b);
        return point;
    }
    auto *ball = new SwingTwistConstraintSettings;
    ball->mPosition1 = to_peer(def.anchor_a);
    ball->mPosition2 = to_peer(def.anchor_b);
    ball->mTwistAxis1 = ball->mTwistAxis2 = axis;
    ball->mPlaneAxis1 = ball->mPlaneAxis2 = across;
    ball->mNormalHalfConeAngle = ball->mPlaneHalfConeAngle = cone;
    ball->mTwistMinAngle = low;
    ball->mTwistMaxAngle = high;
    return ball;
}

}  // namespace

struct Peer {
    // The calling thread is one of the workers.
    Peer(uint room, int threads)
        : scratch(size_t{room} * SCRATCH_BYTES),
          jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1), ids(room) {
        world.Init(room, 0, room * PAIRS, room * CONTACTS, layers, layers, layers);
    }

    Layers layers;
    TempAllocatorImpl scratch;
    JobSystemThreadPool jobs;
    PhysicsSystem world;
    BodyInterface &bodies = world.GetBodyInterfaceNoLock();
    std::vector<BodyID> ids;
    std::map<ShapeKey, RefConst<Shape>> shapes;
    Ref<JoinedPairs> joined = new JoinedPairs;
};

Peer *peer_create(const tp_world_def *def, size_t slots) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();

    Peer *peer = new Peer(static_cast<uint>(slots) + SPARE_BODIES, def->threads);
    PhysicsSettings settings;
    settings.mAllowSleeping = def->sleep;
    settings.mMinVelocityForRestitution = PEER_BOUNCE_THRESHOLD;
    peer->world.SetPhysicsSettings(settings);
    peer->world.SetGravity(to_peer(def->gravity));

    if (def->has_ground) {
        BodyCreationSettings ground(new PlaneShape(Plane(Vec3::sAxisY(), 0)), RVec3::sZero(),
                                    Quat::sIdentity(), EMotionType::Static, FIXED);
        ground.mFriction = def->ground_friction;
        ground.mRestitution = def->ground_restitution;
        peer->bodies.CreateAndAddBody(ground, EActivation::DontActivate);
    }
    return peer;
}

void peer_destroy(Peer *peer) {
    delete peer;
    UnregisterTypes();
    delete Factory::sInstance;
}

void peer_add(Peer *peer, size_t slot, const tp_body_def *def) {
    RefConst<Shape> &shape = peer->shapes[shape_key(def->shape)];
    if (shape == nullptr) shape = create_shape(def->shape);

    tp_quat q = def->orientation;
    BodyCreationSettings settings(shape, to_peer(def->position), Quat(q.x, q.y, q.z, q.w),
                                  EMotionType::Static, FIXED);
    settings.mFriction = def->friction;
    settings.mRestitution = def->restitution;
    if (!def->is_static) {
        settings.mMotionType = EMotionType::Dynamic;
        settings.mObjectLayer = MOVING;
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = def->mass;
        settings.mLinearVelocity = to_peer(def->velocity);
        settings.mAngularVelocity = to_peer(def->angular_velocity);
        settings.mLinearDamping = damping_rate(def->linear_damping);
        settings.mAngularDamping = damping_rate(def->angular_damping);
        settings.mAllowSleeping = def->can_sleep;
        settings.mApplyGyroscopicForce = true;
        settings.mGravityFactor = def->feels_gravity ? 1 : 0;
        if (!def->feels_gravity) settings.mMotionQuality = EMotionQuality::LinearCast;
        if (def->shape.kind == TP_SPHERE) settings.mMaxAngularVelocity = TP_MAX_SPIN;
    }
    peer->ids[slot] = peer->bodies.CreateAndAddBody(settings, EActivation::Activate);
}

void peer_remove(Peer *peer, size_t slot) {
    peer->bodies.RemoveBody(peer->ids[slot]);
    peer->bodies.DestroyBody(peer->ids[slot]);
}

void peer_join(Peer *peer, size_t a, size_t b, const tp_joint_def *def) {
    BodyID first = a == PEER_WORLD ? BodyID() : peer->ids[a];
    peer->world.AddConstraint(
        peer->bodies.CreateConstraint(create_joint(*def), first, peer->ids[b]));
    if (a == PEER_WORLD) return;
    peer->joined->keys.insert(JoinedPairs::key(a, b));
    for (size_t slot : {a, b})
        peer->bodies.SetCollisionGroup(peer->ids[slot],
                                       CollisionGroup(peer->joined, 0, static_cast<uint32>(slot)));
}

void peer_prepare(Peer *peer) {
    peer->world.OptimizeBroadPhase();
}

void peer_push(Peer *peer, size_t slot, tp_vec3 force) {
    peer->bodies.AddForce(peer->ids[slot], to_peer(force));
}

bool peer_step(Peer *peer) {
    return peer->world.Update(PEER_STEP_SECONDS, 1, &peer->scratch, &peer->jobs)
           == EPhysicsUpdateError::None;
}

void peer_get_state(const Peer *peer, size_t slot, tp_body_state *state) {
    BodyID id = peer->ids[slot];
    Quat q = peer->bodies.GetRotation(id);
    state->position = from_peer(peer->bodies.GetPosition(id));
    state->orientation = {q.GetX(), q.GetY(), q.GetZ(), q.GetW()};
    state->velocity = from_peer(peer->bodies.GetLinearVelocity(id));
    state->angular_velocity = from_peer(peer->bodies.GetAngularVelocity(id));
    state->awake = peer->bodies.IsActive(id);
}

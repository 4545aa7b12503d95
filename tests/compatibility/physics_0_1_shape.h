// The shape of <topple/physics.h> in version 0.1: its constants, structs and functions.
// NEVER EDIT THIS FILE; physics_0_1.c says why.
#pragma once

#include <topple/physics.h>

#define HOLDS(condition) _Static_assert(condition, #condition)
#define HAS_TYPE(address, type) HOLDS(_Generic(address, __typeof__(type) * : 1, default : 0))
#define FUNCTION(name, type) HAS_TYPE(&(name), type)

// The numbers are those of 64-bit Linux. Elsewhere the types alone are checked.
#define LAID_OUT(condition) HOLDS(sizeof(void *) != 8 || (condition))
#define SIZE(type, size, alignment)                                                                \
    LAID_OUT(sizeof(type) == (size) && _Alignof(type) == (alignment))
#define FIELD(type, name, field_type, offset)                                                      \
    HAS_TYPE(&((type *)0)->name, field_type);                                                      \
    LAID_OUT(offsetof(type, name) == (offset))

HOLDS(TP_STEPS_PER_SECOND == 60 && TP_NO_ISLAND == 0xffffffffU);
HOLDS(TP_BOX == 0 && TP_SPHERE == 1 && TP_CAPSULE == 2);
HOLDS(TP_SIMD_AUTO == 0 && TP_SIMD_PORTABLE == 1 && TP_SIMD_SSE2 == 2 && TP_SIMD_AVX2 == 3);
HOLDS(TP_SIMD_AVX512 == 4 && TP_SIMD_NEON == 5 && TP_SIMD_COUNT >= 6);
HOLDS(TP_PHASE_PAIRS == 0 && TP_PHASE_CONTACTS == 1 && TP_PHASE_ISLANDS == 2);
HOLDS(TP_PHASE_SOLVE == 3 && TP_PHASE_BACKSTOP == 4 && TP_PHASE_MOVE == 5 && TP_PHASE_COUNT >= 6);

SIZE(tp_shape_kind, 4, 4);
SIZE(tp_simd, 4, 4);
SIZE(tp_phase, 4, 4);

SIZE(tp_vec3, 12, 4);
FIELD(tp_vec3, x, float, 0);
FIELD(tp_vec3, y, float, 4);
FIELD(tp_vec3, z, float, 8);

SIZE(tp_quat, 16, 4);
FIELD(tp_quat, x, float, 0);
FIELD(tp_quat, y, float, 4);
FIELD(tp_quat, z, float, 8);
FIELD(tp_quat, w, float, 12);

SIZE(tp_mat3, 36, 4);
FIELD(tp_mat3, m, float[3][3], 0);

SIZE(tp_shape, 24, 4);
FIELD(tp_shape, kind, tp_shape_kind, 0);
FIELD(tp_shape, size, tp_vec3, 4);
FIELD(tp_shape, radius, float, 16);
FIELD(tp_shape, length, float, 20);

SIZE(tp_problem, 16, 8);
FIELD(tp_problem, field, const char *, 0);
FIELD(tp_problem, reason, const char *, 8);

SIZE(tp_world_def, 48, 8);
FIELD(tp_world_def, gravity, tp_vec3, 0);
FIELD(tp_world_def, has_ground, bool, 12);
FIELD(tp_world_def, ground_friction, float, 16);
FIELD(tp_world_def, ground_restitution, float, 20);
FIELD(tp_world_def, sleep, bool, 24);
FIELD(tp_world_def, contact_events, bool, 25);
FIELD(tp_world_def, threads, int, 28);
FIELD(tp_world_def, iterations, int, 32);
FIELD(tp_world_def, simd, tp_simd, 36);
FIELD(tp_world_def, clock, uint64_t (*)(void), 40);

SIZE(tp_body, 8, 4);
FIELD(tp_body, index, uint32_t, 0);
FIELD(tp_body, generation, uint32_t, 4);

SIZE(tp_body_def, 120, 8);
FIELD(tp_body_def, shape, tp_shape, 0);
FIELD(tp_body_def, position, tp_vec3, 24);
FIELD(tp_body_def, orientation, tp_quat, 36);
FIELD(tp_body_def, velocity, tp_vec3, 52);
FIELD(tp_body_def, angular_velocity, tp_vec3, 64);
FIELD(tp_body_def, mass, float, 76);
FIELD(tp_body_def, friction, float, 80);
FIELD(tp_body_def, restitution, float, 84);
FIELD(tp_body_def, linear_damping, float, 88);
FIELD(tp_body_def, angular_damping, float, 92);
FIELD(tp_body_def, is_static, bool, 96);
FIELD(tp_body_def, can_sleep, bool, 97);
FIELD(tp_body_def, feels_gravity, bool, 98);
FIELD(tp_body_def, acceleration, tp_vec3, 100);
FIELD(tp_body_def, user_data, uint64_t, 112);

SIZE(tp_body_state, 72, 8);
FIELD(tp_body_state, body, tp_body, 0);
FIELD(tp_body_state, user_data, uint64_t, 8);
FIELD(tp_body_state, position, tp_vec3, 16);
FIELD(tp_body_state, orientation, tp_quat, 28);
FIELD(tp_body_state, velocity, tp_vec3, 44);
FIELD(tp_body_state, angular_velocity, tp_vec3, 56);
FIELD(tp_body_state, awake, bool, 68);

SIZE(tp_contact_event, 64, 8);
FIELD(tp_contact_event, a, tp_body, 0);
FIELD(tp_contact_event, b, tp_body, 8);
FIELD(tp_contact_event, user_data_a, uint64_t, 16);
FIELD(tp_contact_event, user_data_b, uint64_t, 24);
FIELD(tp_contact_event, point, tp_vec3, 32);
FIELD(tp_contact_event, normal, tp_vec3, 44);
FIELD(tp_contact_event, impulse, float, 56);

SIZE(tp_contact_point, 20, 4);
FIELD(tp_contact_point, position, tp_vec3, 0);
FIELD(tp_contact_point, gap, float, 12);
FIELD(tp_contact_point, force, float, 16);

SIZE(tp_contact, 144, 8);
FIELD(tp_contact, a, tp_body, 0);
FIELD(tp_contact, b, tp_body, 8);
FIELD(tp_contact, user_data_a, uint64_t, 16);
FIELD(tp_contact, user_data_b, uint64_t, 24);
FIELD(tp_contact, normal, tp_vec3, 32);
FIELD(tp_contact, impulse, float, 44);
FIELD(tp_contact, friction, tp_vec3, 48);
FIELD(tp_contact, point_count, int, 60);
FIELD(tp_contact, points, tp_contact_point[4], 64);

SIZE(tp_body_details, 52, 4);
FIELD(tp_body_details, mass, float, 0);
FIELD(tp_body_details, friction, float, 4);
FIELD(tp_body_details, restitution, float, 8);
FIELD(tp_body_details, low, tp_vec3, 12);
FIELD(tp_body_details, high, tp_vec3, 24);
FIELD(tp_body_details, move, tp_vec3, 36);
FIELD(tp_body_details, allowed, float, 48);

SIZE(tp_hit, 48, 8);
FIELD(tp_hit, body, tp_body, 0);
FIELD(tp_hit, user_data, uint64_t, 8);
FIELD(tp_hit, distance, float, 16);
FIELD(tp_hit, point, tp_vec3, 20);
FIELD(tp_hit, normal, tp_vec3, 32);

SIZE(tp_totals, 72, 8);
FIELD(tp_totals, kinetic_energy, double, 0);
FIELD(tp_totals, potential_energy, double, 8);
FIELD(tp_totals, momentum, double[3], 16);
FIELD(tp_totals, angular_momentum, double[3], 40);
FIELD(tp_totals, removed_energy, double, 64);

HAS_TYPE((tp_contact_visitor *)0, void(void *, const tp_contact *));

FUNCTION(tp_box, tp_shape(float, float, float));
FUNCTION(tp_sphere, tp_shape(float));
FUNCTION(tp_capsule, tp_shape(float, float));
FUNCTION(tp_simd_name, const char *(tp_simd));
FUNCTION(tp_simd_is_available, bool(tp_simd));
FUNCTION(tp_world_def_default, tp_world_def(void));
FUNCTION(tp_world_def_check, tp_problem(const tp_world_def *));
FUNCTION(tp_world_create, tp_world *(const tp_world_def *));
FUNCTION(tp_world_destroy, void(tp_world *));
FUNCTION(tp_world_copy, void(tp_world *, const tp_world *));
FUNCTION(tp_world_get_def, tp_world_def(const tp_world *));
FUNCTION(tp_world_tune, bool(tp_world *, const tp_world_def *));
FUNCTION(tp_world_step, void(tp_world *));
FUNCTION(tp_world_hash, uint64_t(const tp_world *));
FUNCTION(tp_world_simd, tp_simd(const tp_world *));
FUNCTION(tp_body_def_default, tp_body_def(void));
FUNCTION(tp_body_def_check, tp_problem(const tp_body_def *));
FUNCTION(tp_world_add_body, tp_body(tp_world *, const tp_body_def *));
FUNCTION(tp_world_remove_body, bool(tp_world *, tp_body));
FUNCTION(tp_world_has_body, bool(const tp_world *, tp_body));
FUNCTION(tp_world_body_count, size_t(const tp_world *));
FUNCTION(tp_body_get_state, bool(const tp_world *, tp_body, tp_body_state *));
FUNCTION(tp_body_get_inertia, bool(const tp_world *, tp_body, tp_mat3 *));
FUNCTION(tp_body_set_material, bool(tp_world *, tp_body, float, float));
FUNCTION(tp_body_apply_impulse, bool(tp_world *, tp_body, tp_vec3, tp_vec3));
FUNCTION(tp_world_blast, size_t(tp_world *, tp_vec3, float, float));
FUNCTION(tp_world_pose, void(tp_world *, const tp_body_state *, size_t));
FUNCTION(tp_world_moved_bodies, size_t(const tp_world *, tp_body_state *, size_t));
FUNCTION(tp_world_contact_events, const tp_contact_event *(const tp_world *, size_t *));
FUNCTION(tp_world_lost_bodies, const tp_body_state *(const tp_world *, size_t *));
FUNCTION(tp_phase_name, const char *(tp_phase));
FUNCTION(tp_world_phase_time, uint64_t(const tp_world *, tp_phase));
FUNCTION(tp_world_visit_contacts, void(const tp_world *, bool, tp_contact_visitor *, void *));
FUNCTION(tp_body_get_details, bool(const tp_world *, tp_body, tp_body_details *));
FUNCTION(tp_world_label_islands, void(const tp_world *, uint32_t *, size_t));
FUNCTION(tp_world_cast_ray, bool(const tp_world *, tp_vec3, tp_vec3, float, tp_hit *));
FUNCTION(tp_world_cast_sphere, bool(const tp_world *, tp_vec3, float, tp_vec3, float, tp_hit *));
FUNCTION(tp_world_overlap, size_t(const tp_world *, tp_shape, tp_vec3, tp_quat, tp_body *, size_t));
FUNCTION(tp_world_totals, tp_totals(const tp_world *));

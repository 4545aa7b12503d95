#include "client/render/uniforms.h"

// cglm has a type with the name of our function.
#define vec3 cglm_vec3
#include <cglm/cglm.h>
#undef vec3

#define NEAR_PLANE 0.15f  // m
#define SUN_DEPTH 600.0f  // m along the light, to either side of the eye, that shadows reach

// Behind the left shoulder of a player who looks along -Z, so that shadows fall into view.
static const Vec3 TO_SUN = {-0.64f, 0.60f, 0.48f};

static void place_camera(FrameUniforms *frame, const Picture *picture) {
    Vec3 at = picture->camera.position;
    Quat turn = picture->camera.orientation;
    float aspect = (float)picture->width / (float)picture->height;

    mat4 view, projection;
    glm_quat_look((float[]){at.x, at.y, at.z}, (versor){turn.x, turn.y, turn.z, turn.w}, view);
    glm_perspective(2 * atanf(picture_lens(picture)), aspect, NEAR_PLANE, 1, projection);

    // No far plane, so that the ground reaches the horizon. The margin keeps rounding from clipping
    // a point at infinity (Lengyel, "Projection Matrix Tricks").
    const float margin = 1e-6f;
    projection[2][2] = margin - 1;
    projection[3][2] = (margin - 2) * NEAR_PLANE;

    glm_mat4_mul(projection, view, frame->clip_from_world);
    glm_mat4_copy(view, frame->world_from_camera);
    glm_inv_tr(frame->world_from_camera);
    frame->lens[0] = 1 / projection[0][0];
    frame->lens[1] = 1 / projection[1][1];
}

static void place_sun(FrameUniforms *frame, Vec3 eye) {
    glm_vec4_copy((vec4){TO_SUN.x, TO_SUN.y, TO_SUN.z, 0}, frame->to_sun);
    mat4 view, depth = GLM_MAT4_IDENTITY_INIT;
    glm_lookat((float[]){0, 0, 0}, (float[]){-TO_SUN.x, -TO_SUN.y, -TO_SUN.z}, (float[]){0, 1, 0},
               view);
    depth[2][2] = -1 / SUN_DEPTH;
    depth[3][2] = vec3_dot(eye, TO_SUN) / SUN_DEPTH;
    glm_mat4_mul(depth, view, frame->sun_from_world);
}

// A map lies mostly ahead of the camera. It moves by whole texels, so that edges do not crawl.
static Cascade place_cascade(FrameUniforms *frame, Pose camera, float half_width, int texels) {
    Vec3 ahead = quat_rotate(camera.orientation, vec3(0, 0, -0.7f * half_width));
    Vec3 centre = vec3_add(camera.position, ahead);
    vec4 in_sun;
    glm_mat4_mulv(frame->sun_from_world, (vec4){centre.x, centre.y, centre.z, 1}, in_sun);
    float texel = 2 * half_width / (float)texels;
    return (Cascade){texel * roundf(in_sun[0] / texel), texel * roundf(in_sun[1] / texel),
                     half_width, texel};
}

FrameUniforms frame_uniforms(const Picture *picture, const Quality *quality) {
    FrameUniforms frame = {.flash = picture->flash,
                           .screen = {(float)picture->width, (float)picture->height},
                           .has_ground = picture->has_ground};
    // A mesh's floor may lie just on the ground, and must hide both that and its flat shadows.
    if (picture->meshes.count > 0) frame.ground_setback = 0.003f;
    place_camera(&frame, picture);
    place_sun(&frame, picture->camera.position);
    for (int i = 0; i < quality->cascade_count; i++)
        frame.cascades[i] = place_cascade(&frame, picture->camera, quality->cascade_half_widths[i],
                                          quality->shadow_texels);
    return frame;
}

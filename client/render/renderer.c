#include "client/render/renderer.h"

#include <string.h>

#include "client/render/framebuffers.h"
#include "client/render/mesh.h"
#include "client/render/noise.h"
#include "client/render/program.h"
#include "client/render/uniforms.h"
#include "common/base/memory.h"

typedef enum {
    SHADOW,
    BODY,
    PLAIN_BOX,
    FLAT_SHADOW,
    GROUND,
    SKY,
    PUFF,
    LINE,
    RESOLVE,
    PROGRAM_COUNT
} ProgramId;

static const ProgramFiles PROGRAM_FILES[PROGRAM_COUNT] = {
    [SHADOW] = {{"instance.glsl", "shadow.vert"}, {"shadow.frag"}},
    [BODY] = {{"instance.glsl", "body.vert"}, {"light.glsl", "body.frag"}},
    [PLAIN_BOX] = {{"instance.glsl", "light.glsl", "plain_box.vert"}, {"plain_box.frag"}},
    [FLAT_SHADOW] = {{"instance.glsl", "light.glsl", "flat_shadow.vert"},
                     {"light.glsl", "ground.frag"}},
    [GROUND] = {{"light.glsl", "ground.vert"}, {"light.glsl", "ground.frag"}},
    [SKY] = {{"sky.vert"}, {"light.glsl", "sky.frag"}},
    [PUFF] = {{"puff.vert"}, {"puff.frag"}},
    [LINE] = {{"line.vert"}, {"line.frag"}},
    [RESOLVE] = {{"sky.vert"}, {"resolve.frag"}},
};

typedef enum { FRAME, BOXES, ROUNDS, PUFFS, LINES, XRAYS, BUFFER_COUNT } BufferId;

struct Renderer {
    const Quality *quality;
    GLuint programs[PROGRAM_COUNT];
    GLuint buffers[BUFFER_COUNT];  // refilled for each picture
    Mesh box, round, box_outline, round_outline, puff, line, xray;
    GLuint no_vertices;  // a vertex array, for the stages that make up their own
    GLuint noise;
    ShadowMaps shadow_maps;
    Multisample multisample;
    GLuint target;
    Instances sorted;  // scratch
};

// ---- Setting up ----

static void create_geometry(Renderer *renderer) {
    GLuint *buffers = renderer->buffers;
    glGenBuffers(BUFFER_COUNT, buffers);
    const Quality *quality = renderer->quality;
    renderer->box = mesh_create(quality->is_fine ? MESH_BOX : MESH_HALF_BOX, buffers[BOXES], 0);
    renderer->round = mesh_create(MESH_ROUND, buffers[ROUNDS], quality->round_segments);
    renderer->box_outline = mesh_create(MESH_BOX_OUTLINE, buffers[BOXES], 0);
    renderer->round_outline =
        mesh_create(MESH_ROUND_OUTLINE, buffers[ROUNDS], quality->round_segments);
    renderer->puff = mesh_create(MESH_PUFF, buffers[PUFFS], 0);
    renderer->line = mesh_create(MESH_LINE, buffers[LINES], 0);
    renderer->xray = mesh_create(MESH_LINE, buffers[XRAYS], 0);
    glGenVertexArrays(1, &renderer->no_vertices);
}

static void create_textures(Renderer *renderer) {
    glActiveTexture(GL_TEXTURE0 + SHADOW_TEXTURE_UNIT);
    renderer->shadow_maps = shadow_maps_create(renderer->quality);
    glActiveTexture(GL_TEXTURE0 + NOISE_TEXTURE_UNIT);
    if (renderer->quality->is_fine) renderer->noise = noise_create_texture();
}

Renderer *renderer_create(const Quality *quality, Error *error) {
    Renderer *renderer = memory_allocate(1, sizeof *renderer);
    renderer->quality = quality;
    for (ProgramId each = 0; each < PROGRAM_COUNT; each++) {
        renderer->programs[each] = program_create(&PROGRAM_FILES[each], quality, error);
        if (renderer->programs[each]) continue;
        renderer_destroy(renderer);
        return NULL;
    }
    create_geometry(renderer);
    create_textures(renderer);
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    for (ProgramId each = 0; each < PROGRAM_COUNT; each++)
        glDeleteProgram(renderer->programs[each]);
    glDeleteBuffers(BUFFER_COUNT, renderer->buffers);
    mesh_destroy(&renderer->box);
    mesh_destroy(&renderer->round);
    mesh_destroy(&renderer->box_outline);
    mesh_destroy(&renderer->round_outline);
    mesh_destroy(&renderer->puff);
    mesh_destroy(&renderer->line);
    mesh_destroy(&renderer->xray);
    glDeleteVertexArrays(1, &renderer->no_vertices);
    glDeleteTextures(1, &renderer->noise);
    shadow_maps_destroy(&renderer->shadow_maps);
    multisample_destroy(&renderer->multisample);
    array_free(&renderer->sorted);
    free(renderer);
}

void renderer_set_target(Renderer *renderer, unsigned framebuffer) {
    renderer->target = framebuffer;
}

// ---- Drawing ----

// New storage each time, so that we never wait for the GPU to finish with the last picture's.
static void refill(GLuint buffer, const void *items, size_t count, size_t size) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(count * size), items, GL_STREAM_DRAW);
}

enum { BUCKETS = 1024 };

// A float's upper bits are nearly its logarithm. These give 64 buckets to each doubling of the
// distance, from 1 m on.
static uint32_t bucket_of(const Instance *instance, Vec3 eye) {
    Vec3 offset = vec3_sub(instance->pose.position, eye);
    float squared = 1 + vec3_dot(offset, offset);
    uint32_t bits;
    memcpy(&bits, &squared, sizeof bits);
    uint32_t bucket = (bits - 0x3f800000U) >> 18;
    return bucket < BUCKETS ? bucket : BUCKETS - 1;
}

// A counting sort, roughly by distance. Drawn in this order, most of what is hidden is never
// shaded.
static void copy_near_first(const Instances *instances, Vec3 eye, Instance *out) {
    uint32_t starts[BUCKETS + 1] = {0};
    for (size_t i = 0; i < instances->count; i++)
        starts[bucket_of(&instances->items[i], eye) + 1]++;
    for (size_t i = 1; i < BUCKETS; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < instances->count; i++)
        out[starts[bucket_of(&instances->items[i], eye)]++] = instances->items[i];
}

static void refill_near_first(Renderer *renderer, BufferId buffer, const Instances *instances,
                              Vec3 eye) {
    array_reserve(&renderer->sorted, instances->count);
    copy_near_first(instances, eye, renderer->sorted.items);
    refill(renderer->buffers[buffer], renderer->sorted.items, instances->count, sizeof(Instance));
}

void renderer_upload(Renderer *renderer, const Picture *picture) {
    const GLuint *buffers = renderer->buffers;
    FrameUniforms frame = frame_uniforms(picture, renderer->quality);
    refill(buffers[FRAME], &frame, 1, sizeof frame);
    refill_near_first(renderer, BOXES, &picture->boxes, picture->camera.position);
    refill_near_first(renderer, ROUNDS, &picture->rounds, picture->camera.position);
    refill(buffers[PUFFS], picture->puffs.items, picture->puffs.count, sizeof(Puff));
    refill(buffers[LINES], picture->lines.items, picture->lines.count, sizeof(WorldLine));
    if (picture->xrays.count > 0)
        refill(buffers[XRAYS], picture->xrays.items, picture->xrays.count, sizeof(WorldLine));
}

static void set_state(const Renderer *renderer) {
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BLOCK_BINDING, renderer->buffers[FRAME]);
    glActiveTexture(GL_TEXTURE0 + NOISE_TEXTURE_UNIT);
    glBindTexture(GL_TEXTURE_2D, renderer->noise);
    glActiveTexture(GL_TEXTURE0 + SHADOW_TEXTURE_UNIT);
    glBindTexture(GL_TEXTURE_2D_ARRAY, renderer->shadow_maps.texture);
    glDisable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LEQUAL);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glPolygonOffset(1, 4);
}

static void draw_outlines(const Renderer *renderer, const Picture *picture) {
    mesh_draw(&renderer->box_outline, picture->boxes.count);
    mesh_draw(&renderer->round_outline, picture->rounds.count);
}

static void draw_shadow_maps(const Renderer *renderer, const Picture *picture) {
    const Quality *quality = renderer->quality;
    GLuint program = renderer->programs[SHADOW];
    glUseProgram(program);
    glViewport(0, 0, quality->shadow_texels, quality->shadow_texels);
    glEnable(GL_POLYGON_OFFSET_FILL);
    for (int i = 0; i < quality->cascade_count; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_maps.framebuffers[i]);
        glClear(GL_DEPTH_BUFFER_BIT);
        glUniform1i(glGetUniformLocation(program, "cascade"), i);
        draw_outlines(renderer, picture);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
}

// From near to far, so that what is hidden is not shaded.
static void draw_world(const Renderer *renderer, const Picture *picture) {
    glViewport(0, 0, picture->width, picture->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    bool has_ground = picture->has_ground && picture->camera.position.y > 0;

    glEnable(GL_CULL_FACE);
    glUseProgram(renderer->programs[BODY]);
    mesh_draw(&renderer->round, picture->rounds.count);
    if (!renderer->quality->is_fine) glUseProgram(renderer->programs[PLAIN_BOX]);
    mesh_draw(&renderer->box, picture->boxes.count);
    glDisable(GL_CULL_FACE);
    if (!renderer->quality->is_fine && has_ground) {
        glUseProgram(renderer->programs[FLAT_SHADOW]);
        glDepthFunc(GL_LESS);
        draw_outlines(renderer, picture);
        glDepthFunc(GL_LEQUAL);
    }

    glBindVertexArray(renderer->no_vertices);
    if (has_ground) {
        glUseProgram(renderer->programs[GROUND]);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 6);
    }
    glDepthMask(GL_FALSE);
    glUseProgram(renderer->programs[SKY]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_translucent(const Renderer *renderer, const Picture *picture) {
    glEnable(GL_BLEND);
    glUseProgram(renderer->programs[PUFF]);
    mesh_draw(&renderer->puff, picture->puffs.count);
    glUseProgram(renderer->programs[LINE]);
    mesh_draw(&renderer->line, picture->lines.count);
    glDisable(GL_DEPTH_TEST);
    mesh_draw(&renderer->xray, picture->xrays.count);

    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

// By a shader, since a blit would need the target's format to be ours, and would ignore gamma.
static void resolve(const Renderer *renderer) {
    GLuint program = renderer->programs[RESOLVE];
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->target);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "sample_count"), renderer->multisample.samples);
    glBindVertexArray(renderer->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void renderer_draw(Renderer *renderer, const Picture *picture) {
    if (picture->width <= 0 || picture->height <= 0) return;
    renderer_upload(renderer, picture);
    glActiveTexture(GL_TEXTURE0 + SAMPLES_TEXTURE_UNIT);
    Multisample *multisample = &renderer->multisample;
    bool is_multisampled =
        multisample_fit(multisample, picture->width, picture->height, renderer->quality->samples);
    set_state(renderer);
    draw_shadow_maps(renderer, picture);
    glBindFramebuffer(GL_FRAMEBUFFER,
                      is_multisampled ? multisample->framebuffer : renderer->target);
    draw_world(renderer, picture);
    draw_translucent(renderer, picture);
    if (is_multisampled) resolve(renderer);
}

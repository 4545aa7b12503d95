#include "client/render/renderer.h"

#include <stb_perlin.h>
#include <string.h>

#include "client/render/model.h"
#include "client/render/program.h"
#include "client/render/surfaces/texel_buffer.h"
#include "client/render/uniforms.h"
#include "common/base/memory.h"

typedef enum {
    SHADOW,
    SURFACE_SHADOW,
    BODY,
    PLAIN_BOX,
    CYLINDER,
    HULL,
    MESH,
    FLAT_SHADOW,  // those before it have a second form, for materials
    SURFACE_FLAT_SHADOW,
    GROUND,
    SKY,
    PUFF,
    LINE,
    RESOLVE,
    PROGRAM_COUNT
} ProgramId;

static const ProgramFiles PROGRAM_FILES[PROGRAM_COUNT] = {
    [SHADOW] = {{"instance.glsl", "primitive.glsl", "shadow.vert"}, {"shadow.frag"}},
    [BODY] = {{"instance.glsl", "primitive.glsl", "body.vert"},
              {"light.glsl", "body.glsl", "pattern.glsl", "look.glsl", "body.frag"}},
    [PLAIN_BOX] = {{"instance.glsl", "primitive.glsl", "light.glsl", "plain_box.vert"},
                   {"pattern.glsl", "plain_box.frag"}},
    [FLAT_SHADOW] = {{"instance.glsl", "primitive.glsl", "light.glsl", "flat_shadow.vert"},
                     {"light.glsl", "squares.glsl", "ground.frag"}},
    [CYLINDER] = {{"instance.glsl", "primitive.glsl", "body.vert"},
                  {"light.glsl", "body.glsl", "pattern.glsl", "look.glsl", "cylinder.frag"}},
    [HULL] = {{"instance.glsl", "surface.glsl", "hull.glsl", "body.vert"},
              {"hull.glsl", "light.glsl", "body.glsl", "pattern.glsl", "look.glsl", "hull.frag"}},
    [MESH] = {{"instance.glsl", "surface.glsl", "body.vert"},
              {"light.glsl", "body.glsl", "pattern.glsl", "look.glsl", "squares.glsl",
               "mesh.frag"}},
    [SURFACE_SHADOW] = {{"instance.glsl", "surface.glsl", "shadow.vert"}, {"shadow.frag"}},
    [SURFACE_FLAT_SHADOW] = {{"instance.glsl", "surface.glsl", "light.glsl", "flat_shadow.vert"},
                             {"light.glsl", "squares.glsl", "ground.frag"}},
    [GROUND] = {{"light.glsl", "ground.vert"}, {"light.glsl", "squares.glsl", "ground.frag"}},
    [SKY] = {{"sky.vert"}, {"light.glsl", "sky.frag"}},
    [PUFF] = {{"puff.vert"}, {"puff.frag"}},
    [LINE] = {{"line.vert"}, {"line.frag"}},
    [RESOLVE] = {{"sky.vert"}, {"resolve.frag"}},
};

typedef enum {
    FRAME,
    BOXES,
    ROUNDS,
    STRUTS,
    CYLINDERS,
    BATCHES,
    PUFFS,
    LINES,
    XRAYS,
    BUFFER_COUNT
} BufferId;

static const BufferId INSTANCES_OF[MODEL_COUNT] = {[MODEL_WHOLE_BOX] = BOXES,
                                                   [MODEL_BOX] = BOXES,
                                                   [MODEL_BOX_OUTLINE] = BOXES,
                                                   [MODEL_ROUND] = ROUNDS,
                                                   [MODEL_ROUND_OUTLINE] = ROUNDS,
                                                   [MODEL_STRUT] = STRUTS,
                                                   [MODEL_STRUT_OUTLINE] = STRUTS,
                                                   [MODEL_CYLINDER] = CYLINDERS,
                                                   [MODEL_CYLINDER_OUTLINE] = CYLINDERS,
                                                   [MODEL_PUFF] = PUFFS,
                                                   [MODEL_LINE] = LINES,
                                                   [MODEL_XRAY] = XRAYS};

/// Several samples to a pixel, so that the window needs none. All zeroes is none.
typedef struct {
    GLuint framebuffer, colour_texture, depth;
    int width, height, samples;
    bool is_usable;
} Multisample;

/// What the sun sees: one depth map for each cascade, in the layers of one texture.
typedef struct {
    GLuint texture;
    GLuint framebuffers[MAX_CASCADES];
} ShadowMaps;

struct Renderer {
    const Quality *quality;
    GLuint programs[PROGRAM_COUNT], look_programs[FLAT_SHADOW];
    GLuint buffers[BUFFER_COUNT];                        // refilled for each picture
    BatchRange layers[BUFFER_COUNT][DRAWN_LAYER_COUNT];  // of the buffers of Instance
    Model models[MODEL_COUNT];
    GLuint no_vertices;  // a vertex array, for the stages that make up their own
    GLuint batch_array;  // another, for hulls and meshes
    TexelBuffer texels;
    Batches batches;
    GLuint noise;
    ShadowMaps shadow_maps;
    Multisample multisample;
    GLuint target;
    Instances sorted;  // scratch
};

// ---- What is drawn into, before the target ----

static void multisample_destroy(Multisample *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->colour_texture);
    glDeleteRenderbuffers(1, &target->depth);
}

static Multisample multisample_create(int width, int height, int samples) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &most);
    Multisample target = {.width = width, .height = height};
    target.samples = samples < most ? samples : most;
    if (target.samples < 2) return target;

    const GLenum kind = GL_TEXTURE_2D_MULTISAMPLE;
    glGenTextures(1, &target.colour_texture);
    glBindTexture(kind, target.colour_texture);
    glTexImage2DMultisample(kind, target.samples, GL_RGBA8, width, height, GL_TRUE);
    glGenRenderbuffers(1, &target.depth);
    glBindRenderbuffer(GL_RENDERBUFFER, target.depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target.samples, GL_DEPTH_COMPONENT24, width,
                                     height);

    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, target.colour_texture, 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target.depth);
    target.is_usable = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    return target;
}

/// Makes it anew if its size differs, with as many of `samples` as the driver has, and leaves its
/// texture bound to the active unit. Returns false if the driver cannot make it.
static bool multisample_fit(Multisample *target, int width, int height, int samples) {
    if (target->width != width || target->height != height) {
        multisample_destroy(target);
        *target = multisample_create(width, height, samples);
    }
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, target->colour_texture);
    return target->is_usable;
}

/// Leaves the texture bound to the active unit.
static ShadowMaps shadow_maps_create(const Quality *quality) {
    ShadowMaps maps = {0};
    const GLenum target = GL_TEXTURE_2D_ARRAY;
    glGenTextures(1, &maps.texture);
    glBindTexture(target, maps.texture);
    glTexImage3D(target, 0, GL_DEPTH_COMPONENT32F, quality->shadow_texels, quality->shadow_texels,
                 quality->cascade_count, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

    glGenFramebuffers(quality->cascade_count, maps.framebuffers);
    for (int i = 0; i < quality->cascade_count; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, maps.framebuffers[i]);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps.texture, 0, i);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    return maps;
}

// ---- The one texture ----

enum { NOISE_SIZE = 256, CHANNELS = 4 };

typedef struct {
    int cells;          // across the texture, in the coarsest octave
    float persistence;  // each octave's strength, against the one before
} Pattern;

static uint8_t noise_at(int channel, int x, int y) {
    static const Pattern patterns[CHANNELS] = {{4, 0.42f}, {4, 0.52f}, {8, 0.8f}, {16, 1}};
    float value = 0.5f, strength = 0.7f - 0.4f * patterns[channel].persistence;
    for (int cells = patterns[channel].cells; cells < NOISE_SIZE; cells *= 2) {
        float scale = (float)cells / NOISE_SIZE;
        value += strength
                 * stb_perlin_noise3_seed((float)x * scale, (float)y * scale, 0.37f, cells, cells,
                                          0, cells + channel);
        strength *= patterns[channel].persistence;
    }
    return (uint8_t)(255 * float_clamp(value, 0, 1));
}

/// Makes and binds a tiling texture of four unrelated patterns, for grass, clouds and materials.
static GLuint noise_create_texture(void) {
    uint8_t *texels = memory_allocate((size_t)NOISE_SIZE * NOISE_SIZE, CHANNELS), *next = texels;
    for (int y = 0; y < NOISE_SIZE; y++)
        for (int x = 0; x < NOISE_SIZE; x++)
            for (int channel = 0; channel < CHANNELS; channel++) *next++ = noise_at(channel, x, y);

    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, NOISE_SIZE, NOISE_SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    free(texels);
    return texture;
}

// ---- Setting up ----

Renderer *renderer_create(const Quality *quality, Error *error) {
    Renderer *renderer = memory_allocate(1, sizeof *renderer);
    renderer->quality = quality;
    for (ProgramId each = 0; each < PROGRAM_COUNT; each++) {
        renderer->programs[each] = program_create(&PROGRAM_FILES[each], quality, false, error);
        if (renderer->programs[each] && each < FLAT_SHADOW)
            renderer->look_programs[each] =
                program_create(&PROGRAM_FILES[each], quality, true, error);
        if (renderer->programs[each] && (each >= FLAT_SHADOW || renderer->look_programs[each]))
            continue;
        renderer_destroy(renderer);
        return NULL;
    }
    glGenBuffers(BUFFER_COUNT, renderer->buffers);
    for (ModelKind kind = 0; kind < MODEL_COUNT; kind++)
        renderer->models[kind] = model_create(kind, renderer->buffers[INSTANCES_OF[kind]], quality);
    glGenVertexArrays(1, &renderer->no_vertices);
    glGenVertexArrays(1, &renderer->batch_array);
    glActiveTexture(GL_TEXTURE0 + SHADOW_TEXTURE_UNIT);
    renderer->shadow_maps = shadow_maps_create(quality);
    glActiveTexture(GL_TEXTURE0 + NOISE_TEXTURE_UNIT);
    renderer->noise = noise_create_texture();
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    for (ProgramId each = 0; each < PROGRAM_COUNT; each++)
        glDeleteProgram(renderer->programs[each]);
    for (ProgramId each = 0; each < FLAT_SHADOW; each++)
        glDeleteProgram(renderer->look_programs[each]);
    glDeleteBuffers(BUFFER_COUNT, renderer->buffers);
    for (ModelKind kind = 0; kind < MODEL_COUNT; kind++) model_destroy(&renderer->models[kind]);
    glDeleteVertexArrays(1, &renderer->no_vertices);
    glDeleteVertexArrays(1, &renderer->batch_array);
    texel_buffer_follow(&renderer->texels, NULL);
    batches_free(&renderer->batches);
    glDeleteTextures(1, &renderer->noise);
    glDeleteFramebuffers(MAX_CASCADES, renderer->shadow_maps.framebuffers);
    glDeleteTextures(1, &renderer->shadow_maps.texture);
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
    if (bucket >= BUCKETS) bucket = BUCKETS - 1;
    DrawnLayer layer = coat_layer(instance->coat);
    return layer * BUCKETS + (layer == DRAWN_CLEAR ? BUCKETS - 1 - bucket : bucket);
}

// A counting sort, by layer and roughly by distance. What is opaque goes from near to far, so that
// most of what is hidden is never shaded, and what is clear goes from far to near.
static const Instances *sort_instances(Renderer *renderer, const Instances *instances, Vec3 eye,
                                       BatchRange layers[DRAWN_LAYER_COUNT]) {
    renderer->sorted.count = 0;
    memset(layers, 0, DRAWN_LAYER_COUNT * sizeof *layers);
    if (instances->count == 0) return &renderer->sorted;
    array_reserve(&renderer->sorted, instances->count);
    Instance *out = renderer->sorted.items;
    uint32_t starts[DRAWN_LAYER_COUNT * BUCKETS + 1] = {0};
    for (size_t i = 0; i < instances->count; i++)
        starts[bucket_of(&instances->items[i], eye) + 1]++;
    for (size_t i = 1; i < COUNT_OF(starts); i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < DRAWN_LAYER_COUNT; i++)
        layers[i] =
            (BatchRange){starts[i * BUCKETS], starts[(i + 1) * BUCKETS] - starts[i * BUCKETS]};
    for (size_t i = 0; i < instances->count; i++)
        out[starts[bucket_of(&instances->items[i], eye)]++] = instances->items[i];
    renderer->sorted.count = instances->count;
    return &renderer->sorted;
}

static void refill_sorted(Renderer *renderer, BufferId buffer, const Instances *instances,
                          Vec3 eye) {
    const Instances *sorted = sort_instances(renderer, instances, eye, renderer->layers[buffer]);
    if (sorted->count > 0)
        refill(renderer->buffers[buffer], sorted->items, sorted->count, sizeof(Instance));
}

static void upload_surfaces(Renderer *renderer, const Picture *picture,
                            const FrameUniforms *frame) {
    glActiveTexture(GL_TEXTURE0 + TEXELS_TEXTURE_UNIT);
    texel_buffer_follow(&renderer->texels, picture->surfaces);
    Batches *batches = &renderer->batches;
    array_clear(&batches->all);
    const Instances *lists[SURFACE_KIND_COUNT] = {&picture->hulls, &picture->meshes};
    for (SurfaceKind kind = 0; kind < SURFACE_KIND_COUNT; kind++)
        batches_add(batches, kind,
                    sort_instances(renderer, lists[kind], picture->camera.position,
                                   renderer->layers[BATCHES]),
                    picture, frame, renderer->quality);
    if (batches->all.count > 0)
        refill(renderer->buffers[BATCHES], batches->all.items, batches->all.count, sizeof(Batch));
}

void renderer_upload(Renderer *renderer, const Picture *picture) {
    const GLuint *buffers = renderer->buffers;
    FrameUniforms frame = frame_uniforms(picture, renderer->quality);
    refill(buffers[FRAME], &frame, 1, sizeof frame);
    refill_sorted(renderer, BOXES, &picture->boxes, picture->camera.position);
    refill_sorted(renderer, ROUNDS, &picture->rounds, picture->camera.position);
    refill_sorted(renderer, CYLINDERS, &picture->cylinders, picture->camera.position);
    upload_surfaces(renderer, picture, &frame);
    renderer->layers[STRUTS][DRAWN_PLAIN].count = (uint32_t)picture->struts.count;
    if (picture->struts.count > 0)
        refill(buffers[STRUTS], picture->struts.items, picture->struts.count, sizeof(Instance));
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
    glCullFace(GL_BACK);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LEQUAL);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glPolygonOffset(1, 4);
}

static GLuint use_program(const Renderer *renderer, ProgramId id, bool has_looks) {
    GLuint program = has_looks ? renderer->look_programs[id] : renderer->programs[id];
    glUseProgram(program);
    return program;
}

static void draw_layer(const Renderer *renderer, ModelKind kind, DrawnLayer layer) {
    model_draw_range(&renderer->models[kind], renderer->layers[INSTANCES_OF[kind]][layer]);
}

static void draw_batches(const Renderer *renderer, Pass pass, SurfaceKind kind, DrawnLayer layer) {
    for (int size = 0; size < BATCH_SIZE_COUNT; size++)
        model_draw_batches(renderer->batch_array, renderer->buffers[BATCHES],
                           renderer->batches.ranges[pass][kind][layer][size], batch_size(size));
}

static void draw_outlines(const Renderer *renderer, DrawnLayer layer) {
    for (ModelKind kind = MODEL_BOX_OUTLINE; kind <= MODEL_CYLINDER_OUTLINE; kind++)
        draw_layer(renderer, kind, layer);
}

/// A hull is closed, so the side that faces away is left out. Call it with culling off.
static void draw_casters(const Renderer *renderer, Pass pass, DrawnLayer layer) {
    glEnable(GL_CULL_FACE);
    draw_batches(renderer, pass, SURFACE_HULL, layer);
    glDisable(GL_CULL_FACE);
    draw_batches(renderer, pass, SURFACE_MESH, layer);
}

static void use_for_cascade(const Renderer *renderer, ProgramId id, DrawnLayer layer, int cascade) {
    GLuint program = use_program(renderer, id, layer == DRAWN_CLEAR);
    glUniform1i(glGetUniformLocation(program, "cascade"), cascade);
}

/// What is clear casts a light shadow, which takes the fine quality's filter.
static void draw_shadow_maps(const Renderer *renderer) {
    const Quality *quality = renderer->quality;
    DrawnLayer last = quality->is_fine ? DRAWN_CLEAR : DRAWN_SOLID;
    glViewport(0, 0, quality->shadow_texels, quality->shadow_texels);
    glEnable(GL_POLYGON_OFFSET_FILL);
    for (int i = 0; i < quality->cascade_count; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_maps.framebuffers[i]);
        glClear(GL_DEPTH_BUFFER_BIT);
        for (DrawnLayer layer = 0; layer <= last; layer++) {
            use_for_cascade(renderer, SHADOW, layer, i);
            draw_outlines(renderer, layer);
            use_for_cascade(renderer, SURFACE_SHADOW, layer, i);
            draw_casters(renderer, (Pass)(PASS_CASCADE + i), layer);
        }
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
}

/// Leaves culling off, as a mesh needs it.
static void draw_bodies(const Renderer *renderer, DrawnLayer layer) {
    bool has_looks = layer != DRAWN_PLAIN, is_clear = layer == DRAWN_CLEAR;
    glEnable(GL_CULL_FACE);
    use_program(renderer, BODY, has_looks);
    draw_layer(renderer, MODEL_ROUND, layer);
    draw_layer(renderer, MODEL_STRUT, layer);
    if (!renderer->quality->is_fine && !is_clear) use_program(renderer, PLAIN_BOX, has_looks);
    draw_layer(renderer, is_clear ? MODEL_WHOLE_BOX : MODEL_BOX, layer);
    use_program(renderer, CYLINDER, has_looks);
    draw_layer(renderer, MODEL_CYLINDER, layer);
    use_program(renderer, HULL, has_looks);
    draw_batches(renderer, PASS_EYE, SURFACE_HULL, layer);
    glDisable(GL_CULL_FACE);
}

static void draw_meshes(const Renderer *renderer, DrawnLayer layer) {
    use_program(renderer, MESH, layer != DRAWN_PLAIN);
    draw_batches(renderer, PASS_EYE, SURFACE_MESH, layer);
}

static void draw_flat_shadows(const Renderer *renderer) {
    glDepthFunc(GL_LESS);
    for (DrawnLayer layer = 0; layer < DRAWN_CLEAR; layer++) {
        glUseProgram(renderer->programs[FLAT_SHADOW]);
        draw_outlines(renderer, layer);
        glUseProgram(renderer->programs[SURFACE_FLAT_SHADOW]);
        glEnable(GL_CLIP_DISTANCE0);
        draw_casters(renderer, PASS_FLAT_SHADOW, layer);
        glDisable(GL_CLIP_DISTANCE0);
    }
    glDepthFunc(GL_LEQUAL);
}

// From near to far, so that what is hidden is not shaded.
static void draw_world(const Renderer *renderer, const Picture *picture) {
    glViewport(0, 0, picture->width, picture->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    bool has_ground = picture->has_ground && picture->camera.position.y > 0;
    for (DrawnLayer layer = 0; layer < DRAWN_CLEAR; layer++) draw_bodies(renderer, layer);
    for (DrawnLayer layer = 0; layer < DRAWN_CLEAR; layer++) draw_meshes(renderer, layer);
    if (!renderer->quality->is_fine && has_ground) draw_flat_shadows(renderer);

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
    draw_meshes(renderer, DRAWN_CLEAR);
    if (renderer->quality->is_fine) {  // first the far sides, whose edges show through
        glCullFace(GL_FRONT);
        draw_bodies(renderer, DRAWN_CLEAR);
        glCullFace(GL_BACK);
    }
    draw_bodies(renderer, DRAWN_CLEAR);
    glUseProgram(renderer->programs[PUFF]);
    model_draw(&renderer->models[MODEL_PUFF], picture->puffs.count);
    glUseProgram(renderer->programs[LINE]);
    model_draw(&renderer->models[MODEL_LINE], picture->lines.count);
    glDisable(GL_DEPTH_TEST);
    model_draw(&renderer->models[MODEL_XRAY], picture->xrays.count);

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
    draw_shadow_maps(renderer);
    glBindFramebuffer(GL_FRAMEBUFFER,
                      is_multisampled ? multisample->framebuffer : renderer->target);
    draw_world(renderer, picture);
    draw_translucent(renderer, picture);
    if (is_multisampled) resolve(renderer);
}

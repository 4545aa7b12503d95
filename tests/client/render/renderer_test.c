// Draws with real OpenGL on a virtual screen, at each quality, and reads the pixels back.
// The camera is 100 m up and looks along -Z unless a test moves it. With 60 degrees from the bottom
// of the picture to the top, a metre at 10 m covers 240 / (20 tan 30) pixels.

#include <glad/gl.h>
#include <string.h>

#include "client/render/appearance.h"
#include "client/render/renderer.h"
#include "client/render/uniforms.h"
#include "common/base/memory.h"
#include "tests/common/geometry/samples.h"
#include "tests/desktop/gl_window.h"
#include "tests/support/test.h"

enum { WIDTH = 400, HEIGHT = 240, MAGENTA = 0xff00ff };
#define METRE 20.7846  // pixels

static const Vec3 AHEAD = {0, 100, -10}, Y_AXIS = {0, 1, 0};

typedef struct {
    Desktop desktop;
    const Quality *quality;
    Renderer *renderer;
    Picture picture;
    ShapeTable shapes;
    Image image, earlier;  // the last two that were drawn
} Fixture;

static int open_fixture(void **state, const char *quality) {
    static Fixture fixture;
    *state = &fixture;
    desktop_start(&fixture.desktop);
    gl_window_open(&fixture.desktop, WIDTH, HEIGHT);
    Error error;
    fixture.quality = quality_find(quality);
    fixture.renderer = renderer_create(fixture.quality, &error);
    if (!fixture.renderer) fail_msg("%s", error.message);
    return 0;
}

static int open_high_fixture(void **state) {
    return open_fixture(state, "high");
}

static int open_low_fixture(void **state) {
    return open_fixture(state, "low");
}

static int close_fixture(void **state) {
    Fixture *fixture = *state;
    renderer_destroy(fixture->renderer);
    gl_window_close();
    desktop_dispose(&fixture->desktop);
    picture_free(&fixture->picture);
    shape_table_free(&fixture->shapes);
    image_free(&fixture->image);
    image_free(&fixture->earlier);
    return 0;
}

static Picture *begin(Fixture *fixture) {
    Picture *picture = &fixture->picture;
    picture_clear(picture);
    picture->width = WIDTH;
    picture->height = HEIGHT;
    picture->camera = (Pose){{0, 100, 0}, quat_identity()};
    picture->field_of_view = PI / 3;
    picture->has_ground = true;
    return picture;
}

static const Image *draw(Fixture *fixture) {
    renderer_draw(fixture->renderer, &fixture->picture);
    image_free(&fixture->earlier);
    fixture->earlier = fixture->image;
    fixture->image = (Image){0};
    gl_window_read(&fixture->image, WIDTH, HEIGHT);
    return &fixture->image;
}

static Patch draw_change(Fixture *fixture) {
    draw(fixture);
    return image_find_change(&fixture->earlier, &fixture->image);
}

static void add_magenta(Picture *picture, Vec3 position, Quat orientation, ShapeDesc desc) {
    desc.colour = MAGENTA;
    desc.has_colour = true;
    picture_add_body(picture, 0, (Pose){position, orientation}, &desc);
}

// Without the shade and the grain that a body gets.
static void add_plain_box(Picture *picture, Vec3 position, Quat orientation, Vec3 half_extents) {
    array_push(&picture->boxes, (Instance){.pose = {position, orientation},
                                           .half_extents = half_extents,
                                           .colour = colour_from_hex(0xa0a0a0)});
}

/// The light in a pixel's green, by the sRGB standard.
static double light_at(const Image *image, int x, int y) {
    return pow((image_at(image, x, y).g / 255.0 + 0.055) / 1.055, 2.4);
}

static void a_box_lands_where_perspective_puts_it(void **state) {
    add_magenta(begin(*state), vec3(3, 102, -10.05f), quat_identity(),
                (ShapeDesc){SHAPE_BOX, .size = {4, 2, 0.1f}});
    Patch box = image_find_magenta(draw(*state));
    assert_near(box.left, 200 + METRE, 1.5);
    assert_near(box.right + 1, 200 + 5 * METRE, 1.5);
    assert_near(box.top, 120 - 3 * METRE, 1.5);
    assert_near(box.bottom + 1, 120 - METRE, 1.5);
}

static void bodies_and_the_camera_turn_by_their_quaternions(void **state) {
    Picture *picture = begin(*state);
    picture->camera.orientation = quat_from_axis_angle(Y_AXIS, PI / 2);  // to face -X
    add_magenta(picture, vec3(-10, 100, 0), quat_from_axis_angle(vec3(1, 0, 0), PI / 4),
                (ShapeDesc){SHAPE_BOX, .size = {0.1f, 0.5f, 6}});
    const Image *image = draw(*state);
    assert_true(image_at(image, 230, 90).g < 80);  // its -Z end, on the right, has risen
    assert_true(image_at(image, 170, 90).g > 120);
}

static void spheres_and_capsules_cover_their_areas(void **state) {
    for (int length = 0; length <= 3; length += 3) {
        Picture *picture = begin(*state);
        ShapeDesc desc = {length ? SHAPE_CAPSULE : SHAPE_SPHERE, .radius = 1,
                          .length = (float)length};
        desc.is_static = true;  // so that it has no stripe
        add_magenta(picture, AHEAD, quat_identity(), desc);
        Patch patch = image_find_magenta(draw(*state));
        assert_near(patch.count / ((M_PI + 2 * length) * METRE * METRE), 1, 0.06);
        assert_near(patch.bottom + 1 - patch.top, (2 + length) * METRE, 2.5);
    }
}

static void the_ground_hides_what_is_under_it(void **state) {
    Picture *picture = begin(*state);
    picture->camera.position.y = 2;
    add_magenta(picture, vec3(0, -1.1f, -10), quat_identity(),
                (ShapeDesc){SHAPE_SPHERE, .radius = 1});
    assert_int_equal(image_find_magenta(draw(*state)).count, 0);
    picture->has_ground = false;
    assert_at_least(image_find_magenta(draw(*state)).count, 800);
}

static void a_shadow_falls_straight_away_from_the_sun(void **state) {
    Fixture *fixture = *state;
    Picture *picture = begin(fixture);
    picture->camera = (Pose){{300, 10, -500}, quat_from_axis_angle(vec3(1, 0, 0), -PI / 2)};
    draw(fixture);

    FrameUniforms frame = frame_uniforms(picture, fixture->quality);
    Vec3 to_sun = {frame.to_sun[0], frame.to_sun[1], frame.to_sun[2]};
    add_magenta(picture, vec3_add_scaled(vec3(302, 0, -500), to_sun, 40), quat_identity(),
                (ShapeDesc){SHAPE_SPHERE, .radius = 1});
    Patch shadow = draw_change(fixture);
    int x = (shadow.left + shadow.right) / 2, y = (shadow.top + shadow.bottom) / 2;
    assert_near(x, 200 + 2 * METRE, 3);
    assert_near(y, 120, 3);
    assert_at_most(light_at(&fixture->image, x, y), 0.5 * light_at(&fixture->earlier, x, y));
}

// Faces at 0, 60 and over 90 degrees to the sun's bearing get all, half and none of its light.
// That holds of the pixels only if they are encoded with the right gamma, and if no face shades
// itself.
static void light_follows_the_cosine_law_once_decoded(void **state) {
    Fixture *fixture = *state;
    FrameUniforms frame = frame_uniforms(begin(fixture), fixture->quality);
    float bearing = atan2f(frame.to_sun[0], frame.to_sun[2]);
    const float angles[] = {0, PI / 3, 0.6f * PI};
    double light[3];
    for (int i = 0; i < 3; i++) {
        Picture *picture = begin(fixture);
        Quat facing = quat_from_axis_angle(Y_AXIS, bearing + angles[i]);
        picture->camera = (Pose){vec3_add(AHEAD, quat_rotate(facing, vec3(0, 0, 4))), facing};
        add_plain_box(picture, AHEAD, facing, vec3(1, 1, 1));
        const Image *image = draw(fixture);
        light[i] = light_at(image, 200, 120);
        for (int x = 160; x < 240; x++) assert_near(light_at(image, x, 120), light[i], 0.01);
    }
    assert_at_least(light[0], 2 * light[2]);
    assert_near((light[1] - light[2]) / (light[0] - light[2]), 0.5, 0.03);
}

static void a_seam_shows_between_bricks_that_touch(void **state) {
    Picture *picture = begin(*state);
    add_plain_box(picture, vec3(-0.5f, 100, -5), quat_identity(), vec3(0.5f, 0.25f, 0.25f));
    add_plain_box(picture, vec3(0.5f, 100, -5), quat_identity(), vec3(0.5f, 0.25f, 0.25f));
    const Image *image = draw(*state);
    double seam = (light_at(image, 199, 120) + light_at(image, 200, 120)) / 2;
    assert_at_most(seam, 0.8 * light_at(image, 180, 120));
}

static void each_shot_has_its_own_colour(void **state) {
    Vec3 colours[SHOT_TYPE_COUNT];
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        picture_add_shot(begin(*state), type, vec3(0, 100, -5), shot_default(type)->radius);
        int off_centre = (int)(1.6 * METRE * (double)shot_default(type)->radius);
        Pixel pixel = image_at(draw(*state), 200 + off_centre, 120);
        colours[type] = vec3(pixel.r, pixel.g, pixel.b);
        for (ShotType other = 0; other < type; other++)
            assert_at_least(vec3_distance(colours[type], colours[other]), 60);
    }
}

static void a_shot_or_a_player_at_the_eye_does_not_block_the_view(void **state) {
    Picture *picture = begin(*state);
    draw(*state);
    picture_add_shot(picture, SHOT_FIREBALL, vec3(0, 100, -0.8f), 0.6f);
    picture_add_player(picture, 0, picture->camera);
    assert_int_equal(draw_change(*state).count, 0);
}

static void a_player_points_the_way_that_they_face(void **state) {
    for (int side = -1; side <= 1; side += 2) {
        begin(*state)->has_ground = false;
        draw(*state);
        Quat facing = quat_from_axis_angle(Y_AXIS, (float)-side * PI / 2);
        picture_add_player(&((Fixture *)*state)->picture, 0, (Pose){{0, 100, -5}, facing});
        Patch player = draw_change(*state);
        assert_at_least(side * (player.left + player.right - WIDTH), 10);
    }
}

static void a_wider_field_of_view_shrinks_things_as_the_projection_says(void **state) {
    Picture *picture = begin(*state);
    picture->field_of_view = PI / 2;  // so a metre at 10 m is 12 pixels
    add_magenta(picture, vec3(3, 102, -10.05f), quat_identity(),
                (ShapeDesc){SHAPE_BOX, .size = {4, 2, 0.1f}});
    Patch box = image_find_magenta(draw(*state));
    assert_near(box.right + 1, 200 + 5 * 12, 1.5);
    assert_near(box.top, 120 - 3 * 12, 1.5);
    ScreenPoint corner;
    assert_true(picture_project(picture, vec3(5, 103, -10), &corner));
    assert_near(corner.x, 200 + 5 * 12, 0.01);
    assert_near(corner.y, 120 + 3 * 12, 0.01);
}

static void a_line_has_its_width_and_is_hidden_by_bodies(void **state) {
    Picture *picture = begin(*state);
    picture_add_line(picture, vec3(-4, 100, -10), vec3(4, 100, -10), 4, colour_from_hex(MAGENTA));
    Patch line = image_find_magenta(draw(*state));
    assert_near(line.left, 200 - 4 * METRE, 1);
    assert_near(line.right + 1, 200 + 4 * METRE, 1);
    assert_int_equal(line.bottom + 1 - line.top, 4);

    add_plain_box(picture, vec3(2, 100, -5), quat_identity(), vec3(2, 1, 0.1f));
    assert_near(image_find_magenta(draw(*state)).right + 1, 200, 1);
}

static void a_line_from_behind_the_eye_is_cut_and_not_mirrored(void **state) {
    const Vec3 ends[] = {{1, 100, 10}, {1, 100, -10}};
    for (int first = 0; first < 2; first++) {
        picture_add_line(begin(*state), ends[first], ends[!first], 4, colour_from_hex(MAGENTA));
        Patch line = image_find_magenta(draw(*state));
        assert_near(line.left, 200 + METRE, 1);
        assert_int_equal(line.right + 1, WIDTH);
    }
    picture_add_line(begin(*state), ends[0], vec3(-1, 100, 5), 4, colour_from_hex(MAGENTA));
    assert_int_equal(image_find_magenta(draw(*state)).count, 0);
}

static void a_translucent_line_and_a_puff_blend_with_what_is_behind(void **state) {
    const Colour half_black = {0, 0, 0, 128};
    add_plain_box(begin(*state), vec3(0, 100, -20), quat_identity(), vec3(9, 9, 1));
    int behind = image_at(draw(*state), 200, 120).g;
    Picture *picture = &((Fixture *)*state)->picture;
    array_push(&picture->puffs, (Puff){AHEAD, 2, half_black, .glow = 0});
    Patch puff = draw_change(*state);
    assert_between(puff.right + 1 - puff.left, 2.5 * METRE, 4 * METRE);
    assert_near(image_at(draw(*state), 200, 120).g, behind / 2.0, 3);
    picture_add_line(picture, vec3(-4, 100, -10), vec3(4, 100, -10), 6, half_black);
    assert_near(image_at(draw(*state), 200, 120).g, behind / 4.0, 3);
}

static void an_xray_shows_through_a_body(void **state) {
    Picture *picture = begin(*state);
    add_plain_box(picture, AHEAD, quat_identity(), vec3(3, 3, 3));
    Colour colour = colour_from_hex(MAGENTA);
    array_push(&picture->xrays,
               (WorldLine){{{-1, 100, -10}, 0, colour}, {{1, 100, -10}, 0, colour}, 6, 0});
    Patch line = image_find_magenta(draw(*state));
    assert_near(line.right + 1 - line.left, 2 * METRE, 2);
}

static void a_flash_lights_what_is_near_it(void **state) {
    Fixture *fixture = *state;
    Picture *picture = begin(fixture);
    // A wall of bricks, since the low quality lights a box at its corners.
    for (int x = -9; x <= 9; x++)
        add_plain_box(picture, vec3((float)x, 100, -10.5f), quat_identity(),
                      vec3(0.5f, 0.5f, 0.5f));
    draw(fixture);
    picture->flash = (Flash){{-5, 100, -9}, 1};
    draw(fixture);
    assert_at_least(image_at(&fixture->image, 96, 120).r - image_at(&fixture->earlier, 96, 120).r,
                    30);
    assert_at_most(image_at(&fixture->image, 350, 120).r - image_at(&fixture->earlier, 350, 120).r,
                   3);
}

static void edges_are_smooth_just_when_the_quality_has_samples(void **state) {
    Fixture *fixture = *state;
    Picture *picture = begin(fixture);
    array_push(&picture->boxes,
               (Instance){{{0, 100, -10}, quat_from_axis_angle(vec3(0, 0, 1), 0.1f)},
                          {4, 3, 0.01f},
                          .colour = {0, 0, 0, 255}});
    const Image *image = draw(fixture);
    int greys = 0;  // between the black box and the blue sky, along its upper edge
    for (int x = 150; x < 250; x++)
        for (int y = 40; y < 80; y++)
            greys += image_at(image, x, y).b > 60 && image_at(image, x, y).b < 195;
    if (fixture->quality->samples > 0)
        assert_at_least(greys, 50);
    else
        assert_int_equal(greys, 0);
}

static void another_framebuffer_gets_the_same_picture(void **state) {
    Fixture *fixture = *state;
    add_magenta(begin(fixture), AHEAD, quat_identity(), (ShapeDesc){SHAPE_SPHERE, .radius = 2});
    draw(fixture);
    glClear(GL_COLOR_BUFFER_BIT);

    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    renderer_set_target(fixture->renderer, framebuffer);
    Patch change = draw_change(fixture);
    renderer_set_target(fixture->renderer, 0);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(2, buffers);

    // A window's rows may run the other way, which moves its samples and its dither.
    if (!fixture->quality->is_fine) assert_at_most(change.count, 200);
    assert_near(image_find_magenta(&fixture->image).count,
                image_find_magenta(&fixture->earlier).count, 30);
    gl_window_read(&fixture->image, WIDTH, HEIGHT);
    assert_int_equal(image_find_magenta(&fixture->image).count, 0);  // the window was left alone
}

static void state_that_others_leave_changes_nothing(void **state) {
    Fixture *fixture = *state;
    Picture *picture = begin(fixture);
    picture->camera.position.y = 2;
    add_plain_box(picture, vec3(0, 1, -8), quat_identity(), vec3(1, 1, 1));
    draw(fixture);
    Error error;
    renderer_destroy(renderer_create(quality_find("low"), &error));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
    assert_int_equal(draw_change(fixture).count, 0);
}

static void draw_calls_do_not_grow_with_the_bodies(void **state) {
    int calls[2];
    for (uint32_t count = 4; count <= 400; count *= 100) {
        Picture *picture = begin(*state);
        for (uint32_t i = 0; i < count; i++) {
            Vec3 place = {(float)i, 100, -200};
            add_magenta(picture, place, quat_identity(),
                        (ShapeDesc){i % 3, {1, 1, 1}, .radius = 1});
            picture_add_shot(picture, i % SHOT_TYPE_COUNT, place, 0.4f);
            picture_add_line(picture, AHEAD, place, 1, colour_from_hex(i));
            array_push(&picture->xrays, picture->lines.items[picture->lines.count - 1]);
        }
        gl_window_start_counting();
        draw(*state);
        calls[count > 4] = gl_window_stop_counting();
    }
    assert_in_range(calls[0], 1, 14);
    assert_int_equal(calls[1], calls[0]);
}

static void a_picture_with_no_pixels_is_skipped(void **state) {
    Fixture *fixture = *state;
    Picture *picture = begin(fixture);
    picture->width = picture->height = 0;
    PFNGLBUFFERDATAPROC real = glBufferData;
    glBufferData = NULL;  // so that sending the GPU its NaN projection would crash
    renderer_draw(fixture->renderer, picture);
    glBufferData = real;
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

// ---- Cylinders and shapes with data ----

static ShapeTable *new_shapes(Fixture *fixture) {
    shape_table_free(&fixture->shapes);
    return &fixture->shapes;
}

static void show(Fixture *fixture, const ViewBody *bodies, size_t count) {
    picture_clear(&fixture->picture);
    picture_add_bodies(&fixture->picture,
                       &(View){.bodies = bodies, .body_count = count, .shapes = &fixture->shapes});
}

static ViewBody magenta_body(Vec3 position, Quat orientation, ShapeDesc desc) {
    desc.colour = MAGENTA;
    desc.has_colour = desc.is_static = true;
    return (ViewBody){0, {position, orientation}, desc};
}

enum { DISC_KINDS = 4 };

/// A cylinder, a hull, and a compound of each, all of one size.
static void make_discs(Fixture *fixture, float radius, float length, ShapeDesc discs[DISC_KINDS]) {
    ShapeTable *shapes = new_shapes(fixture);
    discs[0] = (ShapeDesc){SHAPE_CYLINDER, .radius = radius, .length = length};
    discs[1] = sample_prism(shapes, 90, radius, length);  // in batches of every size
    for (int i = 0; i < 2; i++)
        discs[2 + i] =
            sample_compound(shapes, &(ShapePart){{.orientation = quat_identity()}, discs[i]}, 1);
}

static void cylinders_hulls_and_compounds_cover_their_areas(void **state) {
    ShapeDesc discs[DISC_KINDS];
    make_discs(*state, 3, 0.02f, discs);
    begin(*state);
    for (int i = 0; i < 2 * DISC_KINDS; i++) {
        Quat facing = quat_from_axis_angle(vec3(1, 0, 0), i % 2 ? PI / 2 : -PI / 2);
        ViewBody body = magenta_body(AHEAD, facing, discs[i / 2]);
        show(*state, &body, 1);
        assert_near(image_find_magenta(draw(*state)).count / (9 * M_PI * METRE * METRE), 1, 0.02);
    }
}

static void a_part_is_placed_in_its_bodys_axes(void **state) {
    Quat quarter = quat_from_axis_angle(vec3(0, 0, 1), PI / 2);
    ShapePart part = {{{3, 0, 0}, quarter}, {SHAPE_BOX, .size = {4, 2, 0.02f}}};
    ViewBody body = magenta_body(AHEAD, quarter, sample_compound(new_shapes(*state), &part, 1));
    begin(*state);
    show(*state, &body, 1);
    Patch box = image_find_magenta(draw(*state));
    assert_near(box.left, 200 - 2 * METRE, 1.5);
    assert_near(box.top, 120 - 4 * METRE, 1.5);
    assert_near(box.bottom + 1, 120 - 2 * METRE, 1.5);
}

static Vec3 sun_of(const Fixture *fixture) {
    FrameUniforms frame = frame_uniforms(&fixture->picture, fixture->quality);
    return vec3(frame.to_sun[0], frame.to_sun[1], frame.to_sun[2]);
}

/// From 10 m up.
static void look_down(Fixture *fixture) {
    begin(fixture)->camera = (Pose){{0, 10, 0}, quat_from_axis_angle(vec3(1, 0, 0), -PI / 2)};
}

/// Of what has become much darker, in square metres at 10 m.
static double shadow_area(const Fixture *fixture) {
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count += light_at(&fixture->image, x, y) < 0.68 * light_at(&fixture->earlier, x, y);
    return count / (METRE * METRE);
}

// Across the light, a cylinder shows an ellipse and a rectangle. The caster is out of the picture.
static void every_shape_casts_its_shadow_on_the_ground_and_on_a_mesh(void **state) {
    Fixture *fixture = *state;
    ShapeDesc casters[DISC_KINDS + 1];
    make_discs(fixture, 1.5f, 2, casters);
    casters[DISC_KINDS] = sample_terrain(&fixture->shapes, (SampleTerrain){NULL, 2, 2, 1});
    ViewBody bodies[2] = {{0,
                           {.orientation = quat_identity()},
                           sample_terrain(&fixture->shapes, (SampleTerrain){NULL, 2, 2, 9})}};
    look_down(fixture);
    Vec3 sun = sun_of(fixture);
    double cylinder = M_PI * 1.5 * 1.5 + (double)(3 * 2 * hypotf(sun.x, sun.z) / sun.y);
    for (size_t floors = 0; floors < 2; floors++)
        for (int i = 0; i <= DISC_KINDS; i++) {
            Quat turn = i % 2 ? quat_identity() : (Quat){1, 0, 0, 0};
            bodies[1] = magenta_body(vec3_scale(sun, 40), turn, casters[i]);
            show(fixture, bodies, floors);
            draw(fixture);
            show(fixture, bodies + 1 - floors, 1 + floors);
            draw(fixture);
            assert_near(shadow_area(fixture) / (i < DISC_KINDS ? cylinder : 16), 1, 0.05);
        }
}

static void a_mesh_on_the_ground_hides_it_and_one_under_it_leaves_no_trace(void **state) {
    Fixture *fixture = *state;
    ViewBody floor =
        magenta_body(vec3(0, 0, 0), quat_identity(),
                     sample_terrain(new_shapes(fixture), (SampleTerrain){NULL, 3, 3, 9}));
    look_down(fixture);
    show(fixture, &floor, 1);
    assert_int_equal(image_find_magenta(draw(fixture)).count, WIDTH * HEIGHT);
    show(fixture, &floor, 0);
    draw(fixture);
    floor.pose.position.y = -0.2f;
    show(fixture, &floor, 1);
    assert_int_equal(image_find_magenta(draw(fixture)).count, 0);
    assert_near(shadow_area(fixture), 0, 0);
}

static void both_sides_of_a_mesh_and_a_hulls_face_are_lit_as_a_box_is(void **state) {
    Fixture *fixture = *state;
    ShapeTable *shapes = new_shapes(fixture);
    ShapeDesc mesh = sample_terrain(shapes, (SampleTerrain){NULL, 1, 1, 6});
    const ShapeDesc descs[] = {
        {SHAPE_BOX, .size = {6, 0.02f, 6}}, mesh, mesh, sample_prism(shapes, 4, 3, 0.02f)};
    double light[COUNT_OF(descs)] = {0};
    begin(fixture);
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        ViewBody body = magenta_body(
            AHEAD, quat_from_axis_angle(vec3(1, 0, 0), i % 2 ? PI / 2 : -PI / 2), descs[i]);
        body.desc.colour = 0xa0a0a0;
        show(fixture, &body, 1);
        const Image *image = draw(fixture);
        for (int k = 0; k < 10000; k++) light[i] += light_at(image, 150 + k % 100, 70 + k / 100);
        assert_near(light[i] / light[0], 1, 0.06);
    }
}

static float swell(float x, float z) {
    return 0.5f * sinf(0.5f * x + 1) * cosf(0.4f * z);
}

static void a_mesh_that_came_piece_by_piece_looks_as_one_that_came_whole(void **state) {
    Fixture *fixture = *state;
    const SampleTerrain terrain = {swell, 4, 2, 2};
    ViewBody body = {
        0, {{0, 1, 0}, quat_identity()}, sample_terrain_begin(new_shapes(fixture), terrain)};
    look_down(fixture);
    for (int piece = 0; piece <= 16; piece++) {
        if (piece > 0) sample_terrain_add_piece(&fixture->shapes, 0, terrain);
        show(fixture, &body, 1);
        draw(fixture);
    }
    body.desc = sample_terrain(new_shapes(fixture), terrain);
    show(fixture, &body, 1);
    assert_int_equal(draw_change(fixture).count, 0);
}

static void three_thousand_different_shapes_take_no_more_calls_than_a_few(void **state) {
    Fixture *fixture = *state;
    enum { COUNT = 3000, FEW = 30 };
    static ViewBody bodies[COUNT];
    ShapeTable *shapes = new_shapes(fixture);
    for (uint32_t i = 0; i < COUNT; i++) {
        float size = 0.01f + 1e-5f * (float)i;
        ShapePart part = {{.orientation = quat_identity()},
                          {SHAPE_CYLINDER, .radius = size, .length = size}};
        ShapeDesc desc = i % 10 == 0 ? sample_compound(shapes, &part, 1)
                         : i % 10 == 1
                             ? sample_terrain(shapes, (SampleTerrain){NULL, 1, 13, size})
                             : sample_prism(shapes, i % FEW == 2 ? 90 : 3 + i % 7, size, size);
        bodies[i] = magenta_body(vec3(0.002f * (float)i, 100, -10), quat_identity(), desc);
    }
    int calls[2];
    begin(fixture);
    for (int many = 0; many < 2; many++) {
        show(fixture, bodies, many ? COUNT : FEW);
        gl_window_start_counting();
        draw(fixture);
        calls[many] = gl_window_stop_counting();
    }
    assert_in_range(calls[0], 1, 31);
    assert_int_equal(calls[1], calls[0]);
}

// ---- Materials ----

/// One of each kind of shape that is 3 m across, and faces the eye with a side that is flat.
static void make_slabs(Fixture *fixture, ShapeDesc slabs[DISC_KINDS + 1]) {
    make_discs(fixture, 1.5f, 0.5f, slabs);
    slabs[DISC_KINDS] = (ShapeDesc){SHAPE_BOX, .size = {3, 0.5f, 3}};
}

static ViewBody slab_of(ShapeDesc desc, MaterialKind look) {
    desc.look = (uint8_t)look;
    return (ViewBody){0, {{0, 100, -3}, quat_from_axis_angle(vec3(1, 0, 0), PI / 2)}, desc};
}

/// The mean difference of the last two pictures, in steps of a channel, about their middle.
static double middle_change(const Fixture *fixture) {
    double sum = 0;
    for (int i = 0; i < 10000; i++) {
        Pixel a = image_at(&fixture->image, 150 + i % 100, 70 + i / 100);
        Pixel b = image_at(&fixture->earlier, 150 + i % 100, 70 + i / 100);
        sum += abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b);
    }
    return sum / 30000;
}

static void each_material_has_its_own_pattern_on_every_shape_even_in_one_colour(void **state) {
    ShapeDesc slabs[DISC_KINDS + 1];
    make_slabs(*state, slabs);
    begin(*state);
    for (int i = 0; i <= DISC_KINDS; i++)
        for (MaterialKind look = MATERIAL_NONE; look < MATERIAL_KIND_COUNT; look++) {
            ViewBody body = slab_of(slabs[i], look);
            body.desc.has_colour = true;
            body.desc.colour = 0xa08060;
            show(*state, &body, 1);
            draw(*state);
            if (look != MATERIAL_NONE) assert_at_least(middle_change(*state), 3);
        }
}

static void a_pattern_turns_with_its_body(void **state) {
    Fixture *fixture = *state;
    ViewBody body = slab_of((ShapeDesc){SHAPE_BOX, .size = {3, 0.5f, 3}}, MATERIAL_WOOD);
    Picture *picture = begin(fixture);
    Quat roll = quat_from_axis_angle(vec3(0, 0, 1), 1);
    show(fixture, &body, 1);
    draw(fixture);
    body.pose.orientation = quat_mul(roll, body.pose.orientation);
    show(fixture, &body, 1);
    picture->camera.orientation = roll;
    draw(fixture);
    assert_at_most(middle_change(fixture), 1);
    picture->camera.orientation = quat_identity();
    draw(fixture);
    assert_at_least(middle_change(fixture), 4);
}

static void only_glass_and_ice_show_what_is_behind_them(void **state) {
    Fixture *fixture = *state;
    ShapeDesc slabs[DISC_KINDS + 1];
    make_slabs(fixture, slabs);
    Picture *picture = begin(fixture);
    for (int i = 0; i <= DISC_KINDS; i++)
        for (MaterialKind look = MATERIAL_STEEL; look <= MATERIAL_ICE; look++) {
            for (int is_black = 0; is_black < 2; is_black++) {
                ViewBody body = slab_of(slabs[i], look);
                show(fixture, &body, 1);
                add_plain_box(picture, AHEAD, quat_identity(), vec3(4, 4, 0.1f));
                picture->boxes.items[picture->boxes.count - 1].colour =
                    colour_from_hex(is_black ? 0 : 0xffffff);
                draw(fixture);
            }
            if (look == MATERIAL_STEEL) assert_near(middle_change(fixture), 0, 0);
            if (look == MATERIAL_GLASS) assert_at_least(middle_change(fixture), 110);
            if (look == MATERIAL_ICE) assert_between(middle_change(fixture), 20, 110);
        }
}

static void glass_keeps_off_no_more_than_a_third_of_the_sun(void **state) {
    Fixture *fixture = *state;
    double light[3];
    look_down(fixture);
    for (size_t i = 0; i < 3; i++) {
        ViewBody body = {
            0,
            {vec3_scale(sun_of(fixture), 40), quat_identity()},
            {SHAPE_BOX, .size = {3, 3, 3}, .look = i == 1 ? MATERIAL_STONE : MATERIAL_GLASS}};
        show(fixture, &body, i > 0);
        light[i] = light_at(draw(fixture), 200, 120);
    }
    assert_at_most(light[1], 0.5 * light[0]);
    assert_near((light[0] - light[2]) / (light[0] - light[1]),
                fixture->quality->is_fine ? 1.0 / 3 : 0, 0.05);
}

static void a_seamless_hull_has_no_edge_unless_it_is_a_shard_of_glass(void **state) {
    Fixture *fixture = *state;
    ShapeDesc disc = sample_prism(new_shapes(fixture), 90, 1, 1);
    begin(fixture);
    for (MaterialKind look = MATERIAL_STONE; look <= MATERIAL_GLASS; look += 4) {
        for (int is_seamless = 0; is_seamless < 2; is_seamless++) {
            ViewBody body = slab_of(disc, look);
            body.desc.is_seamless = is_seamless;
            show(fixture, &body, 1);
            fixture->picture.hulls.items[0].colour = colour_from_hex(0xa0a0a0);
            draw(fixture);
        }
        int changed = image_find_change(&fixture->earlier, &fixture->image).count;
        if (look == MATERIAL_STONE) assert_at_least(changed, 500);
        if (look == MATERIAL_GLASS) assert_int_equal(changed, 0);
    }
}

static void materials_take_no_more_calls_for_more_bodies(void **state) {
    enum { FEW = (DISC_KINDS + 1) * MATERIAL_KIND_COUNT, MANY = 10 * FEW };
    static ViewBody bodies[MANY];
    ShapeDesc slabs[DISC_KINDS + 1];
    make_slabs(*state, slabs);
    for (uint32_t i = 0; i < MANY; i++) {
        bodies[i] = slab_of(slabs[i % (DISC_KINDS + 1)], i % MATERIAL_KIND_COUNT);
        bodies[i].pose.position.z = -200;
    }
    int calls[2];
    begin(*state);
    for (int many = 0; many < 2; many++) {
        show(*state, bodies, many ? MANY : FEW);
        gl_window_start_counting();
        draw(*state);
        calls[many] = gl_window_stop_counting();
    }
    assert_int_equal(calls[1], calls[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_lands_where_perspective_puts_it),
        cmocka_unit_test(bodies_and_the_camera_turn_by_their_quaternions),
        cmocka_unit_test(spheres_and_capsules_cover_their_areas),
        cmocka_unit_test(the_ground_hides_what_is_under_it),
        cmocka_unit_test(a_shadow_falls_straight_away_from_the_sun),
        cmocka_unit_test(light_follows_the_cosine_law_once_decoded),
        cmocka_unit_test(a_seam_shows_between_bricks_that_touch),
        cmocka_unit_test(each_shot_has_its_own_colour),
        cmocka_unit_test(a_shot_or_a_player_at_the_eye_does_not_block_the_view),
        cmocka_unit_test(a_player_points_the_way_that_they_face),
        cmocka_unit_test(a_wider_field_of_view_shrinks_things_as_the_projection_says),
        cmocka_unit_test(a_line_has_its_width_and_is_hidden_by_bodies),
        cmocka_unit_test(a_line_from_behind_the_eye_is_cut_and_not_mirrored),
        cmocka_unit_test(a_translucent_line_and_a_puff_blend_with_what_is_behind),
        cmocka_unit_test(an_xray_shows_through_a_body),
        cmocka_unit_test(a_flash_lights_what_is_near_it),
        cmocka_unit_test(edges_are_smooth_just_when_the_quality_has_samples),
        cmocka_unit_test(another_framebuffer_gets_the_same_picture),
        cmocka_unit_test(state_that_others_leave_changes_nothing),
        cmocka_unit_test(draw_calls_do_not_grow_with_the_bodies),
        cmocka_unit_test(a_picture_with_no_pixels_is_skipped),
        cmocka_unit_test(cylinders_hulls_and_compounds_cover_their_areas),
        cmocka_unit_test(a_part_is_placed_in_its_bodys_axes),
        cmocka_unit_test(every_shape_casts_its_shadow_on_the_ground_and_on_a_mesh),
        cmocka_unit_test(a_mesh_on_the_ground_hides_it_and_one_under_it_leaves_no_trace),
        cmocka_unit_test(both_sides_of_a_mesh_and_a_hulls_face_are_lit_as_a_box_is),
        cmocka_unit_test(a_mesh_that_came_piece_by_piece_looks_as_one_that_came_whole),
        cmocka_unit_test(three_thousand_different_shapes_take_no_more_calls_than_a_few),
        cmocka_unit_test(each_material_has_its_own_pattern_on_every_shape_even_in_one_colour),
        cmocka_unit_test(a_pattern_turns_with_its_body),
        cmocka_unit_test(only_glass_and_ice_show_what_is_behind_them),
        cmocka_unit_test(glass_keeps_off_no_more_than_a_third_of_the_sun),
        cmocka_unit_test(a_seamless_hull_has_no_edge_unless_it_is_a_shard_of_glass),
        cmocka_unit_test(materials_take_no_more_calls_for_more_bodies),
    };
    return cmocka_run_group_tests_name("low", tests, open_low_fixture, close_fixture)
           + cmocka_run_group_tests_name("high", tests, open_high_fixture, close_fixture);
}

// Draws with real OpenGL on a virtual screen, at each quality, and reads the pixels back.
// The camera is 100 m up and looks along -Z unless a test moves it. With 60 degrees from the bottom
// of the picture to the top, a metre at 10 m covers 240 / (20 tan 30) pixels.

#include <glad/gl.h>
#include <string.h>

#include "client/app/window.h"
#include "client/render/hud.h"
#include "client/render/looks.h"
#include "client/render/renderer.h"
#include "client/render/uniforms.h"
#include "tests/desktop/desktop.h"
#include "tests/support/test.h"

enum { WIDTH = 400, HEIGHT = 240, MAGENTA = 0xff00ff };
#define METRE 20.7846  // pixels

static const Vec3 AHEAD = {0, 100, -10}, Y_AXIS = {0, 1, 0};

typedef struct {
    Desktop desktop;
    const Quality *quality;
    Window *window;
    Renderer *renderer;
    Picture picture;
    Image image, earlier;  // the last two that were drawn
} Studio;

static int open_studio(void **state, const char *quality) {
    static Studio studio;
    *state = &studio;
    desktop_start(&studio.desktop);
    putenv(studio.desktop.setting);
    Error error;
    studio.quality = quality_find(quality);
    studio.window = window_open(studio.quality->samples, &error);
    studio.renderer = studio.window ? renderer_create(studio.quality, &error) : NULL;
    if (!studio.renderer) fail_msg("%s", error.message);
    return 0;
}

static int open_high_studio(void **state) {
    return open_studio(state, "high");
}

static int open_low_studio(void **state) {
    return open_studio(state, "low");
}

static int close_studio(void **state) {
    Studio *studio = *state;
    renderer_destroy(studio->renderer);
    window_close(studio->window);
    desktop_dispose(&studio->desktop);
    picture_free(&studio->picture);
    image_free(&studio->image);
    image_free(&studio->earlier);
    return 0;
}

static Picture *begin(Studio *studio) {
    Picture *picture = &studio->picture;
    picture_clear(picture);
    picture->width = WIDTH;
    picture->height = HEIGHT;
    picture->camera = (Pose){{0, 100, 0}, quat_identity()};
    picture->has_ground = true;
    return picture;
}

static const Image *draw(Studio *studio) {
    renderer_draw(studio->renderer, &studio->picture);
    image_free(&studio->earlier);
    studio->earlier = studio->image;
    studio->image = (Image){0};
    image_reset(&studio->image, WIDTH, HEIGHT);
    for (ptrdiff_t y = 0; y < HEIGHT; y++)
        glReadPixels(0, HEIGHT - 1 - (int)y, WIDTH, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     studio->image.pixels + y * WIDTH);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return &studio->image;
}

static Patch draw_change(Studio *studio) {
    draw(studio);
    return image_find_change(&studio->earlier, &studio->image);
}

static void add_magenta(Picture *picture, Vec3 position, Quat orientation, Look look) {
    look.color = MAGENTA;
    look.has_color = true;
    picture_add_body(picture, 0, (Pose){position, orientation}, &look);
}

// Without the shade and the grain that a body gets.
static void add_plain_box(Picture *picture, Vec3 position, Quat orientation, Vec3 half_extents) {
    array_push(&picture->boxes, (Instance){.pose = {position, orientation},
                                           .half_extents = half_extents,
                                           .color = color_from_hex(0xa0a0a0)});
}

/// The light in a pixel's green, by the sRGB standard.
static double light_at(const Image *image, int x, int y) {
    return pow((image_at(image, x, y).g / 255.0 + 0.055) / 1.055, 2.4);
}

static void a_box_lands_where_perspective_puts_it(void **state) {
    add_magenta(begin(*state), vec3(3, 102, -10.05f), quat_identity(),
                (Look){SHAPE_BOX, .size = {4, 2, 0.1f}});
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
                (Look){SHAPE_BOX, .size = {0.1f, 0.5f, 6}});
    const Image *image = draw(*state);
    assert_true(image_at(image, 230, 90).g < 80);  // its -Z end, on the right, has risen
    assert_true(image_at(image, 170, 90).g > 120);
}

static void spheres_and_capsules_cover_their_areas(void **state) {
    for (int length = 0; length <= 3; length += 3) {
        Picture *picture = begin(*state);
        Look look = {length ? SHAPE_CAPSULE : SHAPE_SPHERE, .radius = 1, .length = (float)length};
        look.is_static = true;  // so that it has no stripe
        add_magenta(picture, AHEAD, quat_identity(), look);
        Patch patch = image_find_magenta(draw(*state));
        assert_near(patch.count / ((M_PI + 2 * length) * METRE * METRE), 1, 0.06);
        assert_near(patch.bottom + 1 - patch.top, (2 + length) * METRE, 2.5);
    }
}

static void the_ground_hides_what_is_under_it(void **state) {
    Picture *picture = begin(*state);
    picture->camera.position.y = 2;
    add_magenta(picture, vec3(0, -1.1f, -10), quat_identity(), (Look){SHAPE_SPHERE, .radius = 1});
    assert_int_equal(image_find_magenta(draw(*state)).count, 0);
    picture->has_ground = false;
    assert_at_least(image_find_magenta(draw(*state)).count, 800);
}

static void a_shadow_falls_straight_away_from_the_sun(void **state) {
    Studio *studio = *state;
    Picture *picture = begin(studio);
    picture->camera = (Pose){{300, 10, -500}, quat_from_axis_angle(vec3(1, 0, 0), -PI / 2)};
    draw(studio);

    FrameUniforms frame = frame_uniforms(picture, studio->quality);
    Vec3 to_sun = {frame.to_sun[0], frame.to_sun[1], frame.to_sun[2]};
    add_magenta(picture, vec3_add_scaled(vec3(302, 0, -500), to_sun, 40), quat_identity(),
                (Look){SHAPE_SPHERE, .radius = 1});
    Patch shadow = draw_change(studio);
    int x = (shadow.left + shadow.right) / 2, y = (shadow.top + shadow.bottom) / 2;
    assert_near(x, 200 + 2 * METRE, 3);
    assert_near(y, 120, 3);
    assert_at_most(light_at(&studio->image, x, y), 0.5 * light_at(&studio->earlier, x, y));
}

// Faces at 0, 60 and over 90 degrees to the sun's bearing get all, half and none of its light.
// That holds of the pixels only if they are encoded with the right gamma, and if no face shades
// itself.
static void light_follows_the_cosine_law_once_decoded(void **state) {
    Studio *studio = *state;
    FrameUniforms frame = frame_uniforms(begin(studio), studio->quality);
    float bearing = atan2f(frame.to_sun[0], frame.to_sun[2]);
    const float angles[] = {0, PI / 3, 0.6f * PI};
    double light[3];
    for (int i = 0; i < 3; i++) {
        Picture *picture = begin(studio);
        Quat facing = quat_from_axis_angle(Y_AXIS, bearing + angles[i]);
        picture->camera = (Pose){vec3_add(AHEAD, quat_rotate(facing, vec3(0, 0, 4))), facing};
        add_plain_box(picture, AHEAD, facing, vec3(1, 1, 1));
        const Image *image = draw(studio);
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
    Vec3 colors[SHOT_TYPE_COUNT];
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        picture_add_shot(begin(*state), type, vec3(0, 100, -5));
        int off_centre = (int)(1.6 * METRE * (double)shot_spec(type)->radius);
        Pixel pixel = image_at(draw(*state), 200 + off_centre, 120);
        colors[type] = vec3(pixel.r, pixel.g, pixel.b);
        for (ShotType other = 0; other < type; other++)
            assert_at_least(vec3_distance(colors[type], colors[other]), 60);
    }
}

static void a_shot_or_a_player_at_the_eye_does_not_block_the_view(void **state) {
    Picture *picture = begin(*state);
    draw(*state);
    picture_add_shot(picture, SHOT_FIREBALL, vec3(0, 100, -0.8f));
    picture_add_player(picture, 0, picture->camera);
    assert_int_equal(draw_change(*state).count, 0);
}

static void a_player_points_the_way_that_they_face(void **state) {
    for (int side = -1; side <= 1; side += 2) {
        begin(*state)->has_ground = false;
        draw(*state);
        Quat facing = quat_from_axis_angle(Y_AXIS, (float)-side * PI / 2);
        picture_add_player(&((Studio *)*state)->picture, 0, (Pose){{0, 100, -5}, facing});
        Patch player = draw_change(*state);
        assert_at_least(side * (player.left + player.right - WIDTH), 10);
    }
}

static void the_hud_marks_the_centre_and_the_chosen_shot(void **state) {
    picture_add_hud(begin(*state), (Hud){SHOT_PISTOL, false});
    draw(*state);
    picture_add_hud(begin(*state), (Hud){SHOT_PISTOL, true});
    Patch crosshair = draw_change(*state);
    assert_int_equal(crosshair.left + crosshair.right + 1, WIDTH);
    assert_int_equal(crosshair.top + crosshair.bottom + 1, HEIGHT);

    int last_left = 0;
    for (ShotType type = 1; type < SHOT_TYPE_COUNT; type++) {
        picture_add_hud(begin(*state), (Hud){type, true});
        Patch moved_mark = draw_change(*state);
        assert_at_least(moved_mark.left, last_left + 30);
        last_left = moved_mark.left;
    }
}

static void count_instanced_draw(GLenum mode, GLsizei count, GLenum type, const void *indices,
                                 GLsizei instances) {
    (void)mode, (void)count, (void)type, (void)indices, (void)instances;
    function_called();
}

static void draw_calls_do_not_grow_with_the_bodies(void **state) {
    Studio *studio = *state;
    Picture *picture = begin(studio);
    for (uint32_t i = 0; i < 3000; i++) {
        add_magenta(picture, AHEAD, quat_identity(), (Look){i % 3, {1, 1, 1}, .radius = 1});
        picture_add_shot(picture, i % SHOT_TYPE_COUNT, AHEAD);
    }
    // Boxes and round shapes for the eye and for each shadow map, then halos and strokes.
    expect_function_calls(count_instanced_draw, 2 * (1 + studio->quality->cascade_count) + 2);
    PFNGLDRAWELEMENTSINSTANCEDPROC real = glDrawElementsInstanced;
    glDrawElementsInstanced = count_instanced_draw;
    renderer_draw(studio->renderer, picture);
    glDrawElementsInstanced = real;
}

static void a_picture_with_no_pixels_is_skipped(void **state) {
    Studio *studio = *state;
    Picture *picture = begin(studio);
    picture->width = picture->height = 0;
    PFNGLBUFFERDATAPROC real = glBufferData;
    glBufferData = NULL;  // so that sending the GPU its NaN projection would crash
    renderer_draw(studio->renderer, picture);
    glBufferData = real;
    assert_int_equal(glGetError(), GL_NO_ERROR);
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
        cmocka_unit_test(the_hud_marks_the_centre_and_the_chosen_shot),
        cmocka_unit_test(draw_calls_do_not_grow_with_the_bodies),
        cmocka_unit_test(a_picture_with_no_pixels_is_skipped),
    };
    return cmocka_run_group_tests_name("low", tests, open_low_studio, close_studio)
           + cmocka_run_group_tests_name("high", tests, open_high_studio, close_studio);
}

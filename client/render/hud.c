#include "client/render/hud.h"

#include "client/render/looks.h"

// Sizes here are in units, which are pixels in a picture of 1280 by 720.
#define SLOT_SPACING 78.0f

static const Color WHITE = {255, 255, 255, 255}, SHADE = {14, 18, 26, 150};

/// Draws around an origin, in units.
typedef struct {
    Picture *picture;
    Point origin;  // pixels
    float unit;    // pixels
} Pen;

static Point pen_pixel(const Pen *pen, Point at) {
    return (Point){pen->origin.x + at.x * pen->unit, pen->origin.y + at.y * pen->unit};
}

static void pen_line(const Pen *pen, Point from, Point to, float radius, Color color) {
    array_push(&pen->picture->strokes,
               (Stroke){pen_pixel(pen, from), pen_pixel(pen, to), radius * pen->unit, color});
}

static void pen_disc(const Pen *pen, Point centre, float radius, Color color) {
    pen_line(pen, centre, centre, radius, color);
}

static void draw_crosshair(const Pen *pen, float radius, Color color) {
    static const Point arms[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int i = 0; i < 4; i++) {
        Point arm = arms[i];
        pen_line(pen, (Point){6 * arm.x, 6 * arm.y}, (Point){12 * arm.x, 12 * arm.y}, radius,
                 color);
    }
}

// The digit of the key that chooses the shot, as one bent line.
static void draw_key(const Pen *pen, ShotType type, Color color) {
    static const struct {
        int count;
        Point points[9];
    } digits[SHOT_TYPE_COUNT] = {
        {3, {{-20, 4}, {-16, 7}, {-16, -7}}},
        {7, {{-21, 5}, {-19, 7}, {-15, 7}, {-13, 5}, {-13, 2}, {-21, -7}, {-13, -7}}},
        {9,
         {{-21, 7},
          {-13, 7},
          {-18, 1},
          {-15, 1},
          {-13, -1},
          {-13, -5},
          {-15, -7},
          {-19, -7},
          {-21, -5}}},
        {4, {{-14, -7}, {-14, 7}, {-22, -3}, {-12, -3}}},
    };
    for (int i = 1; i < digits[type].count; i++)
        pen_line(pen, digits[type].points[i - 1], digits[type].points[i], 1.2f, color);
}

static void draw_slot(const Pen *pen, ShotType type, bool is_chosen) {
    static const Color chosen_fill = {250, 248, 240, 240}, ink = {24, 28, 36, 255};
    pen_line(pen, (Point){-15, 0}, (Point){15, 0}, 19, is_chosen ? chosen_fill : SHADE);
    draw_key(pen, type, is_chosen ? ink : WHITE);

    const Point ball = {12, 0};
    float radius = 4 + 15 * shot_spec(type)->radius;
    pen_disc(pen, ball, radius + 1.2f, is_chosen ? ink : WHITE);
    pen_disc(pen, ball, radius, shot_color(type));
    pen_disc(pen, (Point){ball.x - 0.35f * radius, 0.35f * radius}, 0.25f * radius,
             (Color){255, 255, 255, 150});
}

void picture_add_hud(Picture *picture, Hud hud) {
    float width = (float)picture->width, height = (float)picture->height;
    float unit = float_min(float_max(height / 720, 0.75f), width / 400);

    if (hud.is_aiming) {
        Pen centre = {picture, {width / 2, height / 2}, unit};
        draw_crosshair(&centre, 2.2f, SHADE);
        draw_crosshair(&centre, 1, WHITE);
    }
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        float offset = ((float)type - 0.5f * (SHOT_TYPE_COUNT - 1)) * SLOT_SPACING;
        Pen slot = {picture, {width / 2 + offset * unit, 38 * unit}, unit};
        draw_slot(&slot, type, type == hud.chosen);
    }
}

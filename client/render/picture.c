#include "client/render/picture.h"

void picture_clear(Picture *picture) {
    array_clear(&picture->boxes);
    array_clear(&picture->rounds);
    array_clear(&picture->struts);
    array_clear(&picture->cylinders);
    array_clear(&picture->hulls);
    array_clear(&picture->meshes);
    array_clear(&picture->puffs);
    array_clear(&picture->lines);
    array_clear(&picture->xrays);
    picture->flash = (Flash){0};
}

void picture_free(Picture *picture) {
    array_free(&picture->boxes);
    array_free(&picture->rounds);
    array_free(&picture->struts);
    array_free(&picture->cylinders);
    array_free(&picture->hulls);
    array_free(&picture->meshes);
    array_free(&picture->puffs);
    array_free(&picture->lines);
    array_free(&picture->xrays);
    surfaces_release(picture->surfaces);
    picture->surfaces = NULL;
}

void picture_add_line(Picture *picture, Vec3 from, Vec3 to, float width, Colour colour) {
    array_push(&picture->lines, (WorldLine){{from, 0, colour}, {to, 0, colour}, width, 0});
}

float picture_lens(const Picture *picture) {
    return tanf(0.5f
                * (picture->field_of_view > 0 ? picture->field_of_view : PICTURE_FIELD_OF_VIEW));
}

bool picture_project(const Picture *picture, Vec3 point, ScreenPoint *pixel) {
    Pose camera = picture->camera;
    Vec3 seen = quat_unrotate(camera.orientation, vec3_sub(point, camera.position));
    if (!(seen.z < -1e-3f)) return false;
    float width = (float)picture->width, height = (float)picture->height;
    float scale = 0.5f * height / (picture_lens(picture) * -seen.z);
    *pixel = (ScreenPoint){0.5f * width + scale * seen.x, 0.5f * height + scale * seen.y};
    return true;
}

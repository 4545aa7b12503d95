#include "client/effects/name_tag.h"

#include "client/render/looks.h"

#define HEIGHT 0.95f     // m above the avatar's centre
#define NEAREST 1.5f     // m
#define FURTHEST 200.0f  // m

bool name_tag_place(const Picture *picture, const ViewPlayer *player, TagPlace *tag) {
    Vec3 position = player->camera.position;
    Vec3 above = quat_rotate(picture->camera.orientation, vec3(0, HEIGHT, 0));
    Point at;
    if (!picture_project(picture, vec3_add(position, above), &at)) return false;

    float width = (float)picture->width, height = (float)picture->height;
    float distance = vec3_distance(position, picture->camera.position);
    float opacity = float_min(distance / NEAREST - 1, 4 * (1 - distance / FURTHEST));
    *tag =
        (TagPlace){at.x, height - at.y, distance, float_min(opacity, 1), player_colour(player->id)};
    return opacity > 0 && at.x >= 0 && at.x <= width && at.y >= 0 && at.y <= height;
}

#include "client/render/effects/name_tag.h"

#define HEIGHT 0.95f  // m above the avatar's centre

bool name_tag_place(const Picture *picture, const ViewPlayer *player, TagPlace *tag) {
    Vec3 position = player->camera.position;
    Vec3 above = quat_rotate(picture->camera.orientation, vec3(0, HEIGHT, 0));
    Point at;
    if (!picture_project(picture, vec3_add(position, above), &at)) return false;

    float width = (float)picture->width, height = (float)picture->height;
    *tag = (TagPlace){at.x, height - at.y, vec3_distance(position, picture->camera.position)};
    return at.x >= 0 && at.x <= width && at.y >= 0 && at.y <= height;
}

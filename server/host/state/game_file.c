#include "server/host/state/game_file.h"

#include <string.h>
#include <sys/stat.h>

#include <jansson.h>
#include <sodium.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/scene/scene_write.h"

#define DETAILS "{s:s, s:I, s:s, s:s, s:i, s:o, s:b, s:o, s:i, s:i, s:b, s:i, s:i, s:I, s:i}"

// ---- Writing ----

static json_t *pack_scorers(const Scorers *scorers) {
    json_t *list = json_array();
    for (size_t i = 0; i < scorers->count; i++) {
        const Scorer *each = &scorers->items[i];
        char token[2 * TOKEN_BYTES + 1];
        sodium_bin2hex(token, sizeof token, each->identity.token, TOKEN_BYTES);
        json_array_append_new(list, json_pack("{s:s, s:s, s:i, s:i}", "name",
                                              each->identity.name.text, "token", token, "score",
                                              (int)each->score, "wins", (int)each->wins));
    }
    return list;
}

static json_t *pack_tags(const RoundProgress *progress) {
    json_t *list = json_array();
    for (size_t i = 0; i < progress->falls.tags.count; i++) {
        const SavedTag *tag = &progress->falls.tags.items[i];
        Vec3 p = tag->start.position;
        Quat q = tag->start.orientation;
        json_array_append_new(list,
                              json_pack(tag->has_fallen ? "[ii]" : "[ii fff ffff]", (int)tag->body,
                                        tag->scorer, (double)p.x, (double)p.y, (double)p.z,
                                        (double)q.x, (double)q.y, (double)q.z, (double)q.w));
    }
    return list;
}

bool game_file_write(FILE *file, const StoredGame *game, const Scene *world) {
    const RoundProgress *round = &game->progress;
    char path[PATH_MAX];
    text_copy_trimmed(path, sizeof path, game->scene.name);
    json_t *details =
        json_pack(DETAILS, "scene_path", path, "scene_bytes", (json_int_t)game->scene.size,
                  "first_scene", game->origin.scene, "first_mode", mode_name(game->origin.mode),
                  "bots", (int)game->bots, "players", pack_scorers(&round->scorers), "over",
                  round->is_over, "claims", pack_tags(round), "first_prop",
                  (int)round->falls.first_prop, "fallen", (int)round->falls.fallen, "reached_goal",
                  round->has_reached_goal, "shots", (int)round->shots, "par", (int)round->par,
                  "layout", (json_int_t)round->layout, "ticks_left", (int)round->ticks_left);
    bool is_written = saved_game_write_head(file, &game->head)
                      && json_dumpf(details, file, JSON_COMPACT | JSON_REAL_PRECISION(9)) == 0;
    json_decref(details);
    putc('\n', file);
    fwrite(game->scene.text, 1, game->scene.size, file);
    if (!round->is_over) scene_write(world, file);
    return is_written;
}

// ---- Reading ----

static bool is_count(int number) {
    return number >= 0 && number <= MAX_ROUND_COUNT;
}

static bool unpack_scorer(json_t *item, Scorers *scorers) {
    const char *name, *token;
    int score, wins;
    Scorer scorer = {0};
    if (json_unpack(item, "{s:s, s:s, s:i, s:i}", "name", &name, "token", &token, "score", &score,
                    "wins", &wins)
        || !is_count(score) || wins < 0 || scorers->count == MAX_SCORERS
        || sodium_hex2bin(scorer.identity.token, TOKEN_BYTES, token, strlen(token), NULL, NULL,
                          NULL))
        return false;
    scorer.identity.name = name_from(name);
    scorer.score = (uint32_t)score;
    scorer.wins = (uint32_t)wins;
    array_push(scorers, scorer);
    return true;
}

static bool unpack_tag(json_t *item, RoundProgress *progress) {
    int body, scorer;
    double v[7] = {0};
    bool has_fallen = json_array_size(item) == 2;
    if (json_unpack(item, has_fallen ? "[ii]" : "[ii FFF FFFF]", &body, &scorer, v, v + 1, v + 2,
                    v + 3, v + 4, v + 5, v + 6))
        return false;
    Pose start = {{(float)v[0], (float)v[1], (float)v[2]},
                  {(float)v[3], (float)v[4], (float)v[5], (float)v[6]}};
    array_push(&progress->falls.tags,
               (SavedTag){(uint32_t)body, (ScorerId)scorer, has_fallen, start});
    return true;
}

/// It names the scene, and gives its size.
static bool unpack_details(json_t *details, StoredGame *game) {
    const char *path, *first_scene, *first_mode;
    json_int_t bytes, layout;
    json_t *players, *tags;
    int bots, is_over, first_prop, fallen, has_reached_goal, shots, par, ticks_left;
    if (json_unpack(details, DETAILS, "scene_path", &path, "scene_bytes", &bytes, "first_scene",
                    &first_scene, "first_mode", &first_mode, "bots", &bots, "players", &players,
                    "over", &is_over, "claims", &tags, "first_prop", &first_prop, "fallen", &fallen,
                    "reached_goal", &has_reached_goal, "shots", &shots, "par", &par, "layout",
                    &layout, "ticks_left", &ticks_left)
        || !mode_parse(first_mode, &game->origin.mode, &(Error){0}) || bots < 0
        || bots > MAX_OPPONENTS || !is_count(first_prop) || !is_count(fallen) || !is_count(shots)
        || !is_count(par) || !is_count(ticks_left))
        return false;
    text_copy_trimmed(game->origin.scene, sizeof game->origin.scene, first_scene);
    game->bots = (uint32_t)bots;
    game->scene = (SceneText){.name = strdup(path), .size = (size_t)bytes};
    game->progress = (RoundProgress){.is_over = is_over,
                                     .falls.first_prop = (uint32_t)first_prop,
                                     .falls.fallen = (uint32_t)fallen,
                                     .has_reached_goal = has_reached_goal,
                                     .shots = (uint32_t)shots,
                                     .par = (uint32_t)par,
                                     .layout = (uint64_t)layout,
                                     .ticks_left = (uint32_t)ticks_left};
    for (size_t i = 0; i < json_array_size(players); i++)
        if (!unpack_scorer(json_array_get(players, i), &game->progress.scorers)) return false;
    for (size_t i = 0; i < json_array_size(tags); i++)
        if (!unpack_tag(json_array_get(tags, i), &game->progress)) return false;
    return true;
}

static bool read_text(FILE *file, SceneText *scene) {
    scene->text = memory_allocate(scene->size + 1, 1);
    return fread(scene->text, 1, scene->size, file) == scene->size;
}

static bool read_scenes(FILE *file, StoredGame *game, SceneText *world) {
    SceneText *scene = &game->scene;
    struct stat status;
    if (getc(file) != '\n' || fstat(fileno(file), &status) != 0) return false;
    size_t rest = (size_t)(status.st_size - ftello(file));
    if (scene->size > rest || !read_text(file, scene)) return false;
    if (game->progress.is_over) {
        *world = scene_text_copy(scene->name, scene->text, scene->size);
        return true;
    }
    *world = (SceneText){.name = strdup(scene->name), .size = rest - scene->size};
    return read_text(file, world);
}

bool game_file_read(FILE *file, StoredGame *game, SceneText *world, Error *error) {
    *game = (StoredGame){0};
    *world = (SceneText){0};
    rewind(file);
    if (!saved_game_read_head(file, &game->head, error)) return false;
    json_t *details = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    bool is_read = unpack_details(details, game) && read_scenes(file, game, world);
    json_decref(details);
    if (is_read) return true;
    stored_game_free(game);
    scene_text_free(world);
    return error_fail(error, "this saved game is damaged; move it away");
}

void stored_game_free(StoredGame *game) {
    progress_free(&game->progress);
    scene_text_free(&game->scene);
}

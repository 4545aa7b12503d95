#include "server/cinema/deck.h"

#include <inttypes.h>
#include <stdio.h>

/// Further than this, the projector looks for a full keyframe instead of playing on.
enum { LONG_WAY = 10 * TICKS_PER_SECOND };

bool deck_open(Deck *deck, RecordingSource source, GameOptions options, size_t snapshot_bytes,
               Error *error) {
    *deck = (Deck){.is_lost = true, .options = options, .bookmarks.budget = snapshot_bytes};
    deck->game = &deck->last_game;
    deck->replayer = replayer_start(&deck->reader, options);
    if (!recording_open(&deck->reader, source, error)) return false;
    deck->is_projecting = deck->reader.simulation != SIMULATION_VERSION;
    return programme_read(&deck->programme, &deck->reader, error);
}

void deck_close(Deck *deck) {
    game_destroy(&deck->last_game);
    puppet_destroy(&deck->puppet);
    projector_free(&deck->projector);
    bookmarks_free(&deck->bookmarks);
    replayer_free(&deck->replayer);
    recording_close(&deck->reader);
    programme_free(&deck->programme);
}

static uint64_t world_start(const Deck *deck, size_t world) {
    return deck->programme.splices.items[world].tick;
}

bool deck_is_at(const Deck *deck, uint64_t tick) {
    if (deck->is_lost || deck->tick != tick) return false;
    const Splice *splice = programme_splice_at(&deck->programme, tick);
    uint64_t undone = deck->is_projecting ? deck->projector.undone : deck->reader.world.undone;
    return splice->world == deck->world && splice->undone == undone
           && (deck->is_projecting || !deck->replayer.is_rewinding);
}

// A bookmark's replayer knows nothing from before it, so no later rewind may lead there.
static void bookmark(Deck *deck) {
    const Game *game = deck->game;
    if (!deck->is_projecting && deck->tick == deck->reader.span.end && deck_is_at(deck, deck->tick)
        && game->tick - game->first_tick
               <= programme_splice_at(&deck->programme, deck->tick)->reach)
        bookmarks_add(&deck->bookmarks, &deck->replayer);
}

// ---- Jumping ----

static void set_game_aside(Deck *deck) {
    if (deck->game == &deck->last_game) return;
    deck->last_game = *deck->game;
    *deck->game = (Game){0};
    deck->game = &deck->last_game;
}

static bool take_game(Deck *deck, Game *game, size_t world, Error *error) {
    const RecordedWorld *recorded = &deck->reader.world;
    if (game->body_count != recorded->body_count || game->body_count > MAX_BODIES)
        return error_fail(
            error, "its scene %s now makes %" PRIu32 " bodies, and had %" PRIu32 "; use Topple %s",
            recorded->scene.name, game->body_count, recorded->body_count, deck->reader.release);
    game_destroy(&deck->last_game);
    deck->game = game;
    deck->world = world;
    snprintf(deck->scene_name, sizeof deck->scene_name, "%s", recorded->scene.name);
    return true;
}

static bool expect(Playback playback, Playback expected, Error *error) {
    if (playback == expected) return true;
    if (playback != PLAYBACK_BAD_FILE) error_set(error, "it has changed since it was opened");
    return false;
}

static bool cue_replayer(Deck *deck, const Splice *splice, uint64_t goal, Error *error) {
    Replayer *replayer = &deck->replayer;
    uint64_t start = world_start(deck, splice->world);
    const Bookmark *mark = bookmarks_find(&deck->bookmarks, start, goal);
    if (!mark || deck->is_lost || splice->world != deck->world) {
        set_game_aside(deck);
        replayer_free(replayer);
        *replayer = replayer_start(&deck->reader, deck->options);
        replayer->tick = start;
        programme_find_world(&deck->programme, splice, &deck->reader);
        if (!expect(replayer_next(replayer, error), PLAYBACK_NEW_WORLD, error)
            || !take_game(deck, &replayer->game, splice->world, error))
            return false;
    }
    if (mark) bookmark_resume(mark, replayer);
    deck->tick = replayer->tick;
    return true;
}

static bool cue_projector(Deck *deck, const Splice *splice, uint64_t goal, Error *error) {
    RecordingReader *reader = &deck->reader;
    deck->cued_for = goal;
    projector_free(&deck->projector);
    deck->projector = projector_start(reader);
    programme_find_world(&deck->programme, splice, reader);
    if (!recording_seek(reader, goal, error)
        || !expect(projector_next(&deck->projector, error), PLAYBACK_NEW_WORLD, error))
        return false;

    if (deck->game == &deck->puppet.game && splice->world == deck->world) {
        puppet_reset(&deck->puppet);
    } else {
        set_game_aside(deck);
        replayer_free(&deck->replayer);
        puppet_destroy(&deck->puppet);
        if (!puppet_create(&deck->puppet, &reader->world, deck->options, error))
            return recording_blame(reader, error);
        if (!take_game(deck, &deck->puppet.game, splice->world, error)) return false;
    }
    deck->tick = deck->projector.tick;
    return true;
}

static bool should_cue(const Deck *deck, const Splice *splice, uint64_t goal) {
    if (deck->is_lost || splice->world != deck->world || goal < deck->tick) return true;
    if (deck->is_projecting) return goal - deck->tick > LONG_WAY && deck->cued_for != goal;
    return bookmarks_find(&deck->bookmarks, deck->tick + 2, goal);
}

// ---- Playing on ----

static DeckResult turn_to_keyframes(Deck *deck) {
    deck->is_projecting = deck->is_lost = true;
    bookmarks_free(&deck->bookmarks);
    return DECK_DIFFERS;
}

static DeckResult play_on(Deck *deck, Error *error) {
    Playback playback = deck->is_projecting ? projector_next(&deck->projector, error)
                                            : replayer_next(&deck->replayer, error);
    if (playback == PLAYBACK_REWINDING) return DECK_OK;
    if (playback == PLAYBACK_DIFFERS) return turn_to_keyframes(deck);
    if (playback == PLAYBACK_REWOUND) {
        deck->news = SHOWING_JUMPED;
        if (deck->is_projecting) puppet_reset(&deck->puppet);
        return DECK_OK;
    }
    if (!expect(playback, PLAYBACK_TICK, error)) return DECK_FAILED;
    deck->tick++;
    deck->news = deck->news == SHOWING_STILL ? SHOWING_STEPPED : SHOWING_JUMPED;

    // The replayer checks a hash as it moves on, which it will not from the last.
    const RecordedSpan *span = &deck->reader.span;
    if (deck->is_projecting || deck->tick != deck->programme.last_tick || !span->has_hash
        || span->hash == game_hash(deck->game))
        return DECK_OK;
    error_set(error, "the hash differs at tick %" PRIu64, deck->tick);
    return turn_to_keyframes(deck);
}

DeckResult deck_wind(Deck *deck, uint64_t goal, Error *error) {
    const Splice *splice = programme_splice_at(&deck->programme, goal);
    DeckResult result = DECK_OK;
    if (!should_cue(deck, splice, goal)) {
        result = play_on(deck, error);
    } else if ((deck->is_projecting ? cue_projector : cue_replayer)(deck, splice, goal, error)) {
        deck->is_lost = false;
        deck->news = SHOWING_JUMPED;
    } else {
        result = DECK_FAILED;
    }
    if (result == DECK_FAILED) deck->is_lost = true;
    bookmark(deck);
    return result;
}

ShowingNews deck_show(Deck *deck) {
    ShowingNews news = deck->news;
    deck->news = SHOWING_STILL;
    if (news == SHOWING_STILL || !deck->is_projecting) return news;
    if (deck->is_lost) return SHOWING_JUMPED;
    puppet_follow(&deck->puppet, &deck->projector);
    return news;
}

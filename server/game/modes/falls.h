// Which of a scene's bodies have fallen, and who gets the credit. docs/playing.md has the rules.
//
// A shot tags what it hits with its player. The tag passes on with each collision, and to whatever
// starts to move beside a tagged body or was joined or bonded to one. A blast passes on the tag
// that set it off. A tagged body has fallen once it is far enough from where it stood, and no
// longer tied down. The cost follows what moves, and not the world's size.
#pragma once

#include "server/game/modes/bonded.h"
#include "server/game/modes/scoreboard.h"

typedef struct TrackedBody TrackedBody;
typedef struct FallEvent FallEvent;

/// Others read the first four fields.
typedef struct {
    uint32_t count;          // of the bodies that have fallen
    uint32_t total;          // those, and all that still can
    ARRAY(ScorerId) latest;  // one for each body that fell in the last step
    ARRAY(ScorerId) undone;  // one for each fall that the last seek took back

    TrackedBody *bodies;      // by entity, as they were at `furthest`
    FallEvent *events;        // by body
    bool *is_tied;            // by body, at `furthest`
    bool *is_machinery;       // tied down for good, so that it passes on tags but never counts
    EntityId first_prop;      // a resumed game has its earlier props among its bodies
    uint64_t tick, furthest;  // the game's: that the counts are of, and the last that was observed
    Bonded bonded;
    size_t whole_bonds;  // when `is_tied` was found
    Vec3 up;
    uint32_t now, hits;  // count the steps, and the shots that have hit
    ARRAY(tp_body_state) moved;
    EntityIds spreading;  // whose tags have yet to be offered to their neighbours
} Falls;

/// The game has at most MAX_BODIES bodies, and has not been stepped.
void falls_create(Falls *falls, const Game *game);

/// Accepts all zeroes.
void falls_destroy(Falls *falls);

/// Call it after every new step. After a rewind, that forgets the later falls. `scorers` is by
/// player.
void falls_observe(Falls *falls, const Game *game, const ScorerId scorers[MAX_PLAYERS]);

/// Call it instead when the game has come to a tick that was observed before, by a jump or by a
/// step that was played again. It restores that tick's counts.
void falls_seek(Falls *falls, const Game *game);

typedef struct {
    uint32_t body;
    ScorerId scorer;
    bool has_fallen;
    Pose start;  // where its centre of mass stood, unless it has fallen
} SavedTag;

/// Bodies are numbered as in a scene of the world as it is now: the living ones, in order of id.
typedef struct {
    ARRAY(SavedTag) tags;
    uint32_t first_prop;  // the bodies from here on were spawned, and never count
    uint32_t fallen;      // with those that have left the world
} SavedFalls;

/// The caller frees the tags.
SavedFalls falls_save(const Falls *falls, const Game *game);

/// For falls that were just created. It skips a tag whose body or scorer does not exist.
void falls_restore(Falls *falls, const SavedFalls *saved, size_t scorer_count);

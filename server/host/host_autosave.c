#include "server/host/host_autosave.h"

#include <errno.h>

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/system/clock.h"

#define STOP_PATIENCE (3 * SECOND)

/// Another server may take the folder between the choice and the lock.
static Store *open_default(uint16_t port, Error *error) {
    char name[16], folder[PATH_MAX];
    snprintf(name, sizeof name, "port-%u", port);
    while (state_folder_choose(name, folder, error)) {
        Store *store = store_open(folder, error);
        if (store || errno != EAGAIN) return store;
    }
    return NULL;
}

ExitStatus host_autosave_open(Host *host, Error *error) {
    const HostFlags *flags = &host->flags;
    Autosave *autosave = &host->autosave;
    autosave->store =
        flags->state ? store_open(flags->state, error) : open_default(flags->asked_port, error);
    if (!autosave->store && flags->state)
        return errno == EAGAIN ? EXIT_STATUS_FAILED : EXIT_STATUS_BAD_INPUT;
    if (!autosave->store) {
        log_warning("%s (the game goes on, and is lost when it stops)", error->message);
        return EXIT_STATUS_OK;
    }
    text_copy_trimmed(autosave->origin.scene, sizeof autosave->origin.scene, flags->launch.scene);
    autosave->origin.mode = flags->mode;
    if (!store_read_records(autosave->store, &host->referee.records, error))
        return EXIT_STATUS_BAD_INPUT;
    autosave->records_saved = host->referee.records.changes;
    return EXIT_STATUS_OK;
}

static LiveGame live_game(const Host *host) {
    return (LiveGame){&host->world.scene, &host->world.game, &host->referee,
                      opponents_count(&host->opponents)};
}

static void attend(Host *host, Nanoseconds now, bool is_urgent) {
    Error error;
    if (!autosave_attend(&host->autosave, live_game(host), now, is_urgent, &error))
        host_fail(host, &error);
}

void host_autosave_attend(Host *host, TickChange news, Nanoseconds now) {
    const Game *game = &host->world.game;
    if (host->cinema) return;
    if (news != TICK_STILL && game->lesson.count == 0) {
        bool was_changed =
            news == TICK_JUMPED || (host->lab.has_new_step && host->lab.new_step.count > 0);
        host->autosave.is_played |= was_changed;
        host->autosave.has_changed |= was_changed || host->referee.round.phase_ends_at > 0
                                      || tp_world_moved_bodies(game->world, NULL, 0) > 0;
    }
    attend(host, now, false);
}

void host_autosave_hurry(Host *host) {
    attend(host, clock_now(), true);
}

void host_autosave_finish(Host *host) {
    Error error;
    if (!autosave_finish(&host->autosave, live_game(host), STOP_PATIENCE, &error))
        host_fail(host, &error);
}

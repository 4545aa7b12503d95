#include "client/bot/flags.h"

#include "common/base/memory.h"

#define MAX_SECONDS 1e8
#define MIN_FIRE_RATE 1e-6

static const CliManual MANUAL = {
    .title = "join a Topple server with headless players",
    .description = "Each runs the client's own session code, flies about, and fires all four shots "
                   "at bodies. The report has connected, shots_sent, shots_accepted and "
                   "shots_refused.",
    .examples =
        (const CliEntry[]){
            {"topple-bots localhost --count 8 --duration 60",
             "Load the topple-server on this machine for a minute."},
            {"topple-bots localhost:7000 --count 1 --duration 10 --lag 100 --loss 5",
             "Try one on another port, over a bad link."},
            {0},
        },
    .environment =
        (const CliEntry[]){
            {PASSWORD_VARIABLE, "The server's password, or its admins', without --password-file."},
            {0},
        },
    .failure = "A bot was refused or lost its connection, the server could not prove the password, "
               "or the trace could not be written.",
    .see_also = "topple-server topple-soak",
};

static bool parse_numbers(const char *text, float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtof(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_camera(const char *text, Pose *camera, Error *error) {
    float n[7];
    if (!parse_numbers(text, n, COUNT_OF(n)))
        return error_fail(error, "--camera: \"%s\" is not seven numbers; use X,Y,Z,QX,QY,QZ,QW",
                          text);
    *camera = (Pose){{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}};
    if (fabsf(n[0]) > CAMERA_RANGE || fabsf(n[1]) > CAMERA_RANGE || fabsf(n[2]) > CAMERA_RANGE)
        return error_fail(error, "--camera: the position must be within %.0f m along each axis",
                          (double)CAMERA_RANGE);
    if (!isnormal(quat_dot(camera->orientation, camera->orientation)))
        return error_fail(error, "--camera: QX,QY,QZ,QW is no rotation; 0,0,0,1 looks along -Z");
    camera->orientation = quat_normalise(camera->orientation);
    return true;
}

bool bot_flags_read(BotFlags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (BotFlags){.seed = 1, .every = 1, .config = {.fire_rate = -1, .fire_for = -1}};
    const char *server = NULL, *camera = NULL, *name = NULL, *password_file = NULL;
    const CliOption options[] = {
        {"ADDRESS[:PORT]", .help = "the server (default port " SPELL(DEFAULT_PORT) ")",
         .text = &server, .required = true},
        {"--count", "N", "how many bots", .integer = &flags->count, .min = 1, .max = MAX_BOTS,
         .required = true},
        {"--duration", "SECONDS", "how long they play", .number = &flags->duration,
         .max = MAX_SECONDS, .required = true},
        {"--opponents", .help = "play like people, under names of their own",
         .toggle = &flags->are_opponents},
        {"--name", "NAME", "call them NAME 1, NAME 2 and so on (default bot)", .text = &name},
        PASSWORD_OPTION(&password_file),
        {"--seed", "N", "decides where they fly and aim (default 1)", .integer = &flags->seed,
         .max = 1e15},
        {"--fire-rate", "PER_SECOND", "shots by each, as far as cooldowns allow (default 2)",
         .number = &flags->config.fire_rate, .max = 1000},
        {"--fire-for", "SECONDS", "stop firing after this long", .number = &flags->config.fire_for,
         .max = MAX_SECONDS},
        {"--camera", "X,Y,Z,QX,QY,QZ,QW", "hold every bot at this pose", .text = &camera},
        LINK_FAULT_OPTIONS(&flags->joining.faults),
        {"--trace", "FILE", "write what the first bot sees there, as JSON Lines",
         .text = &flags->trace},
        {"--every", "K", "trace every Kth tick (default 1)", .integer = &flags->every, .min = 1,
         .max = 1e9},
    };
    CliCommand command = {
        "topple-bots",
        "Joins a server with players that fly and fire, and prints a report in JSON.", options,
        COUNT_OF(options), &MANUAL};
    if (!cli_read(&command, argc, argv, status)) return false;

    Error error;
    if (flags->are_opponents
        && (name || camera || flags->config.fire_rate >= 0 || flags->config.fire_for >= 0)) {
        error_set(&error, "--opponents choose for themselves; leave out --name, --camera, "
                          "--fire-rate and --fire-for");
        *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
        return false;
    }
    if (flags->config.fire_rate < 0) flags->config.fire_rate = 2;
    if (flags->config.fire_for < 0) flags->config.fire_for = MAX_SECONDS;
    if (flags->config.fire_rate < MIN_FIRE_RATE) flags->config.fire_rate = 0;
    flags->config.holds_camera = camera != NULL;
    flags->joining.name = name_from(name ? name : "bot");
    if (address_parse(server, &flags->server, &error)
        && password_read(&flags->joining.password, password_file, PASSWORD_VARIABLE, &error)
        && (!camera || parse_camera(camera, &flags->config.camera, &error)))
        return true;
    *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    return false;
}

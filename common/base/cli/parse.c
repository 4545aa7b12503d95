// Fills in a command's options from its arguments.

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/cli/internal.h"
#include "common/base/text.h"

enum { MAX_FLAGS = CLI_MAX_OPTIONS + 2 };

/// What getopt returns. With "-:" it gives positional arguments in their turn, and prints nothing.
enum { POSITIONAL = 1, FIRST_FLAG = 256 };

typedef struct {
    const CliCommand *command;
    const char *first;  // argument, which may be a mistyped subcommand
    bool given[CLI_MAX_OPTIONS];
    Error *error;
} Parser;

static bool store_number(const CliOption *option, const char *value, Error *error) {
    char *end;
    errno = 0;
    int64_t integer = strtoll(value, &end, 10);
    double number = (double)integer;
    if (option->number) {
        errno = 0;
        number = strtod(value, &end);
    }
    bool in_range = errno == 0 && number >= option->min && number <= option->max;
    if (end == value || *end || !in_range)
        return error_fail(error, "%s: \"%.80s\" is not a %s from %.15g to %.15g", option->name,
                          value, option->number ? "number" : "whole number", option->min,
                          option->max);
    if (option->number)
        *option->number = number;
    else
        *option->integer = integer;
    return true;
}

static bool store(Parser *parser, const CliOption *option, const char *value) {
    parser->given[option - parser->command->options] = true;
    if (option->toggle)
        *option->toggle = true;
    else if (option->text)
        *option->text = value;
    else
        return store_number(option, value, parser->error);
    return true;
}

// A mistyped subcommand may have been taken as a positional argument, such as a host's name, so
// that only a later argument is refused.
static bool suggest_subcommand(const Parser *parser) {
    const char *typed = parser->first, *names[CLI_MAX_OPTIONS];
    size_t count = cli_list_subcommands(parser->command, names);
    const char *nearest = *typed == '-' ? NULL : text_nearest(typed, names, count);
    if (nearest)
        error_set(parser->error, "\"%s\" is not a subcommand; did you mean %s?", typed, nearest);
    return nearest;
}

static const char *without_dashes(const char *flag) {
    return flag + strspn(flag, "-");
}

static bool refuse_flag(const Parser *parser, const char *typed) {
    if (suggest_subcommand(parser)) return false;
    const char *flags[MAX_FLAGS], *stems[MAX_FLAGS];
    size_t count = 0;
    const CliOption *option;
    for (size_t i = 0; (option = cli_option_at(parser->command, i)); i++) {
        if (!cli_is_flag(option)) continue;
        flags[count] = option->name;
        stems[count++] = without_dashes(option->name);
    }
    const char *nearest = text_nearest(without_dashes(typed), stems, count);
    for (size_t i = 0; i < count; i++)
        if (stems[i] == nearest)
            return error_fail(parser->error, "%s is not a flag; did you mean %s?", typed, flags[i]);
    return error_fail(parser->error, "%s is not a flag; see %s --help", typed,
                      parser->command->name);
}

/// Checks and stores the flag that getopt took `argument` for, which may be NULL.
static bool read_flag(Parser *parser, const CliOption *option, const char *argument,
                      const char *value) {
    char typed[80];
    size_t length = strcspn(argument, "=");
    snprintf(typed, sizeof typed, "%.*s", (int)length, argument);
    // getopt accepts an abbreviation, which a flag of a later release could make ambiguous.
    if (!option || strcmp(typed, option->name) != 0) return refuse_flag(parser, typed);

    if (!option->value_name && argument[length])
        return error_fail(parser->error, "%s takes no value", typed);
    bool is_next_flag = value && !argument[length] && strncmp(value, "--", 2) == 0;
    if (option->value_name && (!value || !*value || is_next_flag))
        return error_fail(parser->error, "%s needs a value: %s %s", typed, typed,
                          option->value_name);
    return store(parser, option, value);
}

static bool read_positional(Parser *parser, const char *argument) {
    const CliCommand *command = parser->command;
    for (size_t i = 0; i < command->option_count; i++)
        if (!cli_is_flag(&command->options[i]) && !parser->given[i])
            return store(parser, &command->options[i], argument);
    if (suggest_subcommand(parser)) return false;
    return error_fail(parser->error, "\"%.80s\" was not expected here; see %s --help", argument,
                      command->name);
}

static bool check_required(const Parser *parser) {
    const CliCommand *command = parser->command;
    for (size_t i = 0; i < command->option_count; i++)
        if (command->options[i].required && !parser->given[i])
            return error_fail(parser->error, "%s is missing; see %s --help",
                              command->options[i].name, command->name);
    return true;
}

/// The code of each is FIRST_FLAG plus its index in the table.
static void list_flags(const CliCommand *command, struct option *flags) {
    const CliOption *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        if (cli_is_flag(option))
            *flags++ = (struct option){without_dashes(option->name),
                                       option->value_name ? required_argument : no_argument,
                                       .val = FIRST_FLAG + (int)i};
}

CliOutcome cli_parse(const CliCommand *command, int argc, char *const *argv, Error *error) {
    assert(command->option_count <= CLI_MAX_OPTIONS);
    Parser parser = {command, argc > 1 ? argv[1] : "", .error = error};
    struct option flags[MAX_FLAGS + 1] = {0};
    list_flags(command, flags);

    optind = 0;  // begins afresh
    // The _only form reads -o as it does --port, so that -o=FILE names FILE and not "=FILE".
    for (int at = 1, code; (code = getopt_long_only(argc, argv, "-:", flags, NULL)) != -1;
         at = optind) {
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) return CLI_HELP;
        if (strcmp(argv[at], "--version") == 0) return CLI_VERSION;
        if (code == '?' || code == ':') code = optopt >= FIRST_FLAG ? optopt : 0;
        const CliOption *option =
            code >= FIRST_FLAG ? cli_option_at(command, (size_t)(code - FIRST_FLAG)) : NULL;
        if (code == POSITIONAL ? !read_positional(&parser, optarg)
                               : !read_flag(&parser, option, argv[at], optarg))
            return CLI_REFUSED;
    }
    for (int at = optind; at < argc; at++)  // those after "--"
        if (!read_positional(&parser, argv[at])) return CLI_REFUSED;
    return check_required(&parser) ? CLI_RUN : CLI_REFUSED;
}

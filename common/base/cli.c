#include "common/base/cli.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/cli_print.h"
#include "common/base/text.h"

typedef struct {
    const CliCommand *command;
    char *const *first;
    char *const *next, *const *end;  // the arguments still to read
    bool given[CLI_MAX_OPTIONS];
    Error *error;
} Parser;

static bool is_flag(const char *argument) {
    return argument[0] == '-' && argument[1] != '\0';
}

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

// Also for an argument that was taken as a value, since a host may be called anything: the mistake
// then shows only at a later one.
static bool blame_subcommand(const Parser *parser) {
    const char *typed = *parser->first, *names[CLI_MAX_OPTIONS];
    size_t count = cli_list_subcommands(parser->command, names);
    const char *nearest = is_flag(typed) ? NULL : text_nearest(typed, names, count);
    if (nearest)
        error_set(parser->error, "\"%s\" is not a subcommand; did you mean %s?", typed, nearest);
    return nearest;
}

/// As "players" is to "max-players", and "output" to "o".
static bool is_related(const char *typed, const char *stem) {
    const char *last_word = strrchr(stem, '-');
    if (last_word) return strcmp(typed, last_word + 1) == 0;
    return strcmp(stem, "o") == 0 && strncmp(typed, "out", 3) == 0;
}

static const char *nearest_flag(const CliCommand *command, const char *typed) {
    const char *flags[CLI_MAX_OPTIONS + 2], *stems[CLI_MAX_OPTIONS + 2];
    size_t count = 0;
    for (size_t i = 0; i < command->option_count; i++)
        if (is_flag(command->options[i].name)) flags[count++] = command->options[i].name;
    flags[count++] = "--help";
    flags[count++] = "--version";
    for (size_t i = 0; i < count; i++) stems[i] = flags[i] + strspn(flags[i], "-");

    typed += strspn(typed, "-");
    const char *nearest = text_nearest(typed, stems, count);
    for (size_t i = 0; i < count; i++)
        if (nearest ? stems[i] == nearest : is_related(typed, stems[i])) return flags[i];
    return NULL;
}

/// The positional argument that a flag such as --scene was meant for, or NULL.
static const char *positional_called(const CliCommand *command, const char *flag) {
    const char *stem = flag + strspn(flag, "-");
    for (size_t i = 0; i < command->option_count; i++) {
        const char *name = command->options[i].name, *word = strcasestr(name, stem);
        if (!word || !*stem || is_flag(name)) continue;
        if ((word == name || word[-1] == '_') && !isalpha((unsigned char)word[strlen(stem)]))
            return name;
    }
    return NULL;
}

static const CliOption *find_flag(const Parser *parser, const char *name) {
    const CliCommand *command = parser->command;
    for (size_t i = 0; i < command->option_count; i++)
        if (strcmp(name, command->options[i].name) == 0) return &command->options[i];
    if (blame_subcommand(parser)) return NULL;

    const char *nearest = nearest_flag(command, name);
    const char *positional = positional_called(command, name);
    if (positional)
        error_set(parser->error, "%s is not a flag here; leave it out, as in %s %s", name,
                  command->name, positional);
    else if (nearest && strcmp(nearest, name) == 0)
        error_set(parser->error, "%s takes no value", name);
    else if (nearest)
        error_set(parser->error, "%s is not a flag; did you mean %s?", name, nearest);
    else
        error_set(parser->error, "%s is not a flag; see %s --help", name, command->name);
    return NULL;
}

static bool read_flag(Parser *parser, const char *argument) {
    char name[80];
    size_t length = strcspn(argument, "=");
    snprintf(name, sizeof name, "%.*s", (int)length, argument);
    const CliOption *option = find_flag(parser, name);
    if (!option) return false;

    const char *value = argument[length] ? argument + length + 1 : NULL;
    if (option->toggle)
        return value ? error_fail(parser->error, "%s takes no value", name)
                     : store(parser, option, "");
    if (!value && parser->next < parser->end && strncmp(*parser->next, "--", 2) != 0)
        value = *parser->next++;
    if (!value || !*value)
        return error_fail(parser->error, "%s needs a value: %s %s", name, name, option->value_name);
    return store(parser, option, value);
}

static bool read_positional(Parser *parser, const char *argument) {
    const CliCommand *command = parser->command;
    for (size_t i = 0; i < command->option_count; i++)
        if (!is_flag(command->options[i].name) && !parser->given[i])
            return store(parser, &command->options[i], argument);
    if (blame_subcommand(parser)) return false;

    const char *names[CLI_MAX_OPTIONS];
    for (size_t i = cli_list_subcommands(command, names); i-- > 0;)
        if (strcmp(argument, names[i]) == 0)
            return error_fail(parser->error, "%s must come first: %s %s ...", argument,
                              command->name, argument);
    for (size_t i = 0; i < command->option_count; i++)
        if (is_flag(command->options[i].name) && cli_takes_scene(&command->options[i]))
            return error_fail(parser->error,
                              "\"%.80s\" was not expected here; give a scene with %s, or see %s "
                              "--help",
                              argument, command->options[i].name, command->name);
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

CliOutcome cli_parse(const CliCommand *command, int argc, char *const *argv, Error *error) {
    assert(command->option_count <= CLI_MAX_OPTIONS);
    Parser parser = {command, .first = argv + 1, .next = argv + 1, .end = argv + argc,
                     .error = error};
    bool flags_ended = false;
    while (parser.next < parser.end) {
        const char *argument = *parser.next++;
        bool understood = true;
        if (flags_ended || !is_flag(argument))
            understood = read_positional(&parser, argument);
        else if (strcmp(argument, "--") == 0)
            flags_ended = true;
        else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
            return CLI_HELP;
        else if (strcmp(argument, "--version") == 0)
            return CLI_VERSION;
        else
            understood = read_flag(&parser, argument);
        if (!understood) return CLI_REFUSED;
    }
    return check_required(&parser) ? CLI_RUN : CLI_REFUSED;
}

static bool begins_with(const char *word, int argc, char *const *argv) {
    return argc > 1 && strcmp(argv[1], word) == 0;
}

static ExitStatus finish_printing(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return EXIT_STATUS_OK;
    Error error;
    error_set(&error, "cannot write to standard output: %s", strerror(errno));
    return error_report(&error, EXIT_STATUS_FAILED);
}

/// `words` are the form, and then the built-in scenes.
static ExitStatus describe(const CliCommand *command, int count, char *const *words) {
    const char *form = count > 0 ? words[0] : "", *names[CLI_MAX_OPTIONS];
    CliScenes scenes = {words + 1, count - 1};
    if (strcmp(form, "subcommands") == 0) {
        size_t subcommands = cli_list_subcommands(command, names);
        for (size_t i = 0; i < subcommands; i++) puts(names[i]);
    } else if (strcmp(form, "man") == 0) {
        cli_print_man(command, scenes);
    } else if (!cli_print_completion(command, form, scenes)) {
        Error error;
        error_set(&error, "--describe: use subcommands, man, bash, zsh or fish");
        return error_report(&error, EXIT_STATUS_BAD_INPUT);
    }
    return finish_printing();
}

bool cli_read(const CliCommand *command, int argc, char *const *argv, ExitStatus *status) {
    if (begins_with("--describe", argc, argv)) {
        *status = describe(command, argc - 2, argv + 2);
        return false;
    }
    bool parses_only = begins_with("--parse-only", argc, argv);
    Error error;
    *status = EXIT_STATUS_OK;
    switch (cli_parse(command, argc - parses_only, argv + parses_only, &error)) {
    case CLI_RUN: return !parses_only;
    case CLI_REFUSED: *status = error_report(&error, EXIT_STATUS_BAD_INPUT); return false;
    case CLI_HELP: cli_print_help(command); break;
    case CLI_VERSION: printf("%s %s\n", program_invocation_short_name, TOPPLE_VERSION); break;
    }
    *status = finish_printing();
    return false;
}

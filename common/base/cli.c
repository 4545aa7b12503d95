#include "common/base/cli.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"

typedef struct {
    const CliCommand *command;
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

static const CliOption *find_flag(const Parser *parser, const char *name) {
    const CliCommand *command = parser->command;
    const char *similar = NULL;
    for (size_t i = 0; i < command->option_count; i++) {
        const CliOption *option = &command->options[i];
        if (strcmp(name, option->name) == 0) return option;
        if (!similar && text_resembles(name, option->name)) similar = option->name;
    }
    if (similar)
        error_set(parser->error, "%s is not a flag; did you mean %s?", name, similar);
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
    Parser parser = {.command = command, .next = argv + 1, .end = argv + argc, .error = error};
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

/// Such as "--port N".
static const char *label_of(const CliOption *option, char *label, size_t size) {
    if (!option->value_name) return option->name;
    snprintf(label, size, "%s %s", option->name, option->value_name);
    return label;
}

static void print_help(const CliCommand *command) {
    char label[80];
    printf("Usage: %s", command->name);
    for (size_t i = 0; i < command->option_count; i++) {
        const CliOption *option = &command->options[i];
        if (option->required)
            printf(" %s", label_of(option, label, sizeof label));
        else if (!is_flag(option->name))
            printf(" [%s]", option->name);
    }
    printf(" [FLAGS]\n\n%s\n\n", command->summary);
    for (size_t i = 0; i < command->option_count; i++) {
        const CliOption *option = &command->options[i];
        printf("  %-22s  %s\n", label_of(option, label, sizeof label), option->help);
    }
    printf("  %-22s  %s\n", "--help", "show this help");
    printf("  %-22s  %s\n", "--version", "show the version");
    if (command->epilogue) printf("\n%s\n", command->epilogue);
}

bool cli_read(const CliCommand *command, int argc, char *const *argv, ExitStatus *status) {
    Error error;
    *status = EXIT_STATUS_OK;
    switch (cli_parse(command, argc, argv, &error)) {
    case CLI_RUN: return true;
    case CLI_HELP: print_help(command); break;
    case CLI_VERSION: printf("%s %s\n", program_invocation_short_name, TOPPLE_VERSION); break;
    case CLI_REFUSED: *status = error_report(&error, EXIT_STATUS_BAD_INPUT); break;
    }
    return false;
}

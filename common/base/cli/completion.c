// What each shell is told of a command's arguments. The scripts' frames are in cmake/completion.

#include <stdio.h>
#include <string.h>

#include "common/base/cli/internal.h"

typedef enum { PATHS_NONE, PATHS_FILES, PATHS_JSON, PATHS_FOLDERS } Paths;

static Paths paths_of(const CliOption *option) {
    const char *value = cli_value_name(option);
    if (!value) return PATHS_NONE;
    if (strcmp(value, "SCENE") == 0) return PATHS_JSON;
    if (strcmp(value, "FOLDER") == 0) return PATHS_FOLDERS;
    if (strcmp(value, "FILE") == 0 || strcmp(value, "MODEL") == 0) return PATHS_FILES;
    return strstr(value, "RECORDING") ? PATHS_FILES : PATHS_NONE;
}

static void print_words(const CliOption *option, CliScenes scenes) {
    if (option->words) fputs(option->words, stdout);
    for (int i = 0; i < scenes.count && cli_takes_scene(option); i++)
        printf("%s%s", i > 0 ? " " : "", scenes.names[i]);
}

/// For a place between single quotes. Each character of `special` gets a backslash.
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text);
    }
}

// ---- bash: cases for a flag's value, for the Nth argument, and for the lists of names ----

void cli_print_bash(const CliCommand *command, CliScenes scenes) {
    static const char *const paths[] = {"", "files", "json", "folders"};
    const char *name = command->name, *subcommands[CLI_MAX_OPTIONS];
    size_t count = cli_list_subcommands(command, subcommands);
    printf("    '%s subcommands') words='", name);
    for (size_t i = 0; i < count; i++) printf("%s ", subcommands[i]);
    printf("' ;;\n    '%s flags') words='", name);
    const CliOption *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        if (cli_is_flag(option)) printf("%s ", option->name);
    puts("' ;;");

    int position = 0;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (!cli_value_name(option)) continue;
        if (cli_is_flag(option))
            printf("    '%s %s') words='", name, option->name);
        else
            printf("    '%s %d') words='", name, ++position);
        print_words(option, scenes);
        printf("' paths='%s' ;;\n", paths[paths_of(option)]);
    }
}

// ---- zsh: a case that sets `specs`, for _arguments, and `subcommands`, for _describe ----

static void print_zsh_value(const CliOption *option, CliScenes scenes) {
    static const char *const paths[] = {" ", "_files", "_files -g \"*.json\"", "_files -/"};
    putchar(':');
    print_quoted(cli_value_name(option), ":");
    putchar(':');
    if (cli_takes_scene(option)) {
        fputs("{compadd ", stdout);
        print_words(option, scenes);
        printf("; %s}", paths[paths_of(option)]);
    } else if (option->words) {
        printf("(%s)", option->words);
    } else if (!cli_is_flag(option) && paths_of(option) == PATHS_NONE) {
        fputs("_guard \"^-*\" argument", stdout);  // which leaves a dash to the flags
    } else {
        fputs(paths[paths_of(option)], stdout);
    }
}

void cli_print_zsh(const CliCommand *command, CliScenes scenes) {
    printf("'%s')\n    specs=(\n", command->name);
    const CliOption *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        fputs("        '", stdout);
        if (cli_is_flag(option)) {
            printf("%s%s[", option->name, option->value_name && option->name[1] == '-' ? "=" : "");
            print_quoted(option->help, "[]:\\");
            putchar(']');
        }
        if (cli_value_name(option)) print_zsh_value(option, scenes);
        puts("'");
    }
    puts("    )\n    subcommands=(");
    for (const CliSubcommand *each = cli_manual_of(command)->subcommands; each && each->name;
         each++) {
        if (!each->summary) continue;
        printf("        '%s:", each->name);
        print_quoted(each->summary, "\\");
        puts("'");
    }
    puts("    ) ;;");
}

// ---- fish: a line for each ----

static void begin_fish_line(const CliCommand *command) {
    int length = (int)strcspn(command->name, " ");
    printf("complete -c %.*s -n '__%.*s_is_at %s'", length, command->name, length, command->name,
           command->name);
}

void cli_print_fish(const CliCommand *command, CliScenes scenes) {
    static const char *const paths[] = {"", "", " (__fish_complete_suffix .json)",
                                        "(__fish_complete_directories)"};
    for (const CliSubcommand *each = cli_manual_of(command)->subcommands; each && each->name;
         each++) {
        if (!each->summary) continue;
        printf("complete -c %s -n __fish_is_first_arg -a %s -d '", command->name, each->name);
        print_quoted(each->summary, "\\");
        puts("'");
    }
    const CliOption *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        begin_fish_line(command);
        if (cli_is_flag(option)) {
            bool is_long = option->name[1] == '-';
            printf(" -%c %s%s -d '", is_long ? 'l' : 's', option->name + 1 + is_long,
                   option->value_name ? " -r" : "");
            print_quoted(option->help, "\\");
            putchar('\'');
        }
        printf(" -%c -a '", paths_of(option) == PATHS_FILES ? 'F' : 'f');
        print_words(option, scenes);
        printf("%s'\n", paths[paths_of(option)]);
    }
}

// A command's --help.

#include <stdio.h>
#include <string.h>

#include "common/base/cli/internal.h"

enum { WIDTH = 80, MEANING_COLUMN = 26 };

/// Prints up to the end of the line, from column `indent` on, and returns what follows it.
static const char *print_paragraph(const char *text, int indent) {
    for (int column = indent; *text && *text != '\n'; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " \n");
        int needed = *text == '(' ? (int)strcspn(text, ")\n") + 1 : length;  // an aside stays whole
        if (column > indent && column + 1 + needed > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
    return text + (*text == '\n');
}

static void print_text(const char *text) {
    while (*text) {
        putchar('\n');
        if (*text != ' ') text = print_paragraph(text, 0);
        while (*text == ' ') {
            int length = (int)strcspn(text, "\n");
            printf("%.*s\n", length, text);
            text += length + (text[length] == '\n');
        }
    }
}

static void print_row(const char *name, const char *value, const char *meaning) {
    int column = printf("  %s%s%s", name, value ? " " : "", value ? value : "");
    if (column + 2 > MEANING_COLUMN) column = printf("\n") - 1;
    printf("%*s", MEANING_COLUMN - column, "");
    print_paragraph(meaning, MEANING_COLUMN);
}

static void print_usage(const CliCommand *command) {
    printf("Usage: %s", command->name);
    for (size_t i = 0; i < command->option_count; i++) {
        const CliOption *option = &command->options[i];
        if (option->required && option->value_name)
            printf(" %s %s", option->name, option->value_name);
        else if (option->required)
            printf(" %s", option->name);
        else if (!cli_is_flag(option))
            printf(" [%s]", option->name);
    }
    puts(" [FLAGS]");
    if (cli_manual_of(command)->subcommands) printf("       %s SUBCOMMAND ...\n", command->name);
}

void cli_print_help(const CliCommand *command) {
    const CliManual *manual = cli_manual_of(command);
    print_usage(command);
    print_text(command->summary);
    if (manual->subcommands) puts("\nSubcommands, each with its own --help:");
    for (const CliSubcommand *each = manual->subcommands; each && each->name; each++)
        if (each->summary) print_row(each->name, NULL, each->summary);

    puts("\nArguments:");
    const CliOption *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        print_row(option->name, option->value_name, option->help);
    if (manual->notes) print_text(manual->notes);

    if (manual->examples) puts("\nExamples:");
    for (const CliEntry *example = manual->examples; example && example->name; example++)
        printf("  # %s\n  %s\n", example->meaning, example->name);
}

// A command's page in section 6 of the manual, in the macros of man(7).

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/base/cli/internal.h"

#define LARGEST_LIMIT_SHOWN 1e6  // a higher one only keeps the arithmetic safe

/// Up to the end of the line, which it returns. Every dash is one that can be pasted into a shell.
static const char *print_escaped(const char *text) {
    if (*text == '.') fputs("\\&", stdout);
    for (; *text && *text != '\n'; text++) {
        switch (*text) {
        case '-': fputs("\\-", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '~': fputs("\\(ti", stdout); break;
        default: putchar(*text);
        }
    }
    return text;
}

/// `font` is 'B' or 'I'.
static void print_styled(char font, const char *text) {
    printf("\\f%c", font);
    print_escaped(text);
    fputs("\\fR", stdout);
}

static void print_line(const char *text) {
    print_escaped(text);
    putchar('\n');
}

static void print_text(const char *text, bool follows_heading) {
    for (bool was_verbatim = false; text && *text; follows_heading = false) {
        bool is_verbatim = *text == ' ';
        if (!follows_heading && !(is_verbatim && was_verbatim)) puts(".PP");
        if (is_verbatim && !was_verbatim) puts(".nf");
        text = print_escaped(text);
        text += *text == '\n';
        puts(is_verbatim && *text != ' ' ? "\n.fi" : "");
        was_verbatim = is_verbatim;
    }
}

/// Such as "topple\-server\-sim". `subcommand` may be NULL.
static void print_page_name(const char *name, int length, const char *subcommand) {
    for (int i = 0; i < length; i++) {
        if (name[i] == ' ' || name[i] == '-')
            fputs("\\-", stdout);
        else
            putchar(name[i]);
    }
    if (subcommand) printf("\\-%s", subcommand);
}

/// Today's, unless the build is to be reproducible.
static void print_date(void) {
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    time_t seconds = fixed ? (time_t)strtoll(fixed, NULL, 10) : time(NULL);
    struct tm utc = {0};
    gmtime_r(&seconds, &utc);
    printf("%04d-%02d-%02d", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday);
}

static void print_heading(const CliCommand *command) {
    const char *title = cli_manual_of(command)->title;
    fputs(".TH ", stdout);
    for (const char *at = command->name; *at; at++)
        putchar(*at == ' ' ? '-' : toupper((unsigned char)*at));
    fputs(" 6 ", stdout);
    print_date();
    puts(" \"Topple " TOPPLE_VERSION "\"\n.nh\n.ad l\n.SH NAME");
    print_page_name(command->name, (int)strlen(command->name), NULL);
    fputs(" \\- ", stdout);
    print_line(title ? title : command->summary);
}

static void print_label(const CliOption *option) {
    print_styled(cli_is_flag(option) ? 'B' : 'I', option->name);
    if (!option->value_name) return;
    putchar(' ');
    print_styled('I', option->value_name);
}

static void print_synopsis(const CliCommand *command) {
    puts(".SH SYNOPSIS");
    print_styled('B', command->name);
    for (size_t i = 0; i < command->option_count; i++) {
        const CliOption *option = &command->options[i];
        if (!option->required && cli_is_flag(option)) continue;
        fputs(option->required ? " " : " [", stdout);
        print_label(option);
        if (!option->required) putchar(']');
    }
    puts(" [\\fIFLAGS\\fR]");
    if (!cli_manual_of(command)->subcommands) return;
    puts(".br");
    print_styled('B', command->name);
    puts(" \\fISUBCOMMAND\\fR ...");
}

static void print_subcommands(const CliCommand *command) {
    const CliSubcommand *each = cli_manual_of(command)->subcommands;
    if (each) puts(".SH SUBCOMMANDS");
    for (; each && each->name; each++) {
        if (!each->summary) continue;
        printf(".TP 10\n.B %s\n", each->name);
        print_line(each->summary);
    }
}

static void print_option(const CliOption *option, CliScenes scenes) {
    puts(".TP");
    print_label(option);
    putchar('\n');
    print_escaped(option->help);
    if ((option->integer || option->number) && option->max < LARGEST_LIMIT_SHOWN)
        printf("; from %g to %g", option->min, option->max);
    for (int i = 0; i < scenes.count && cli_takes_scene(option); i++) {
        fputs(i == 0 ? "\n.br\nBuilt in: " : ", ", stdout);
        print_styled('B', scenes.names[i]);
    }
    putchar('\n');
}

static void print_options(const CliCommand *command, CliScenes scenes) {
    puts(".SH OPTIONS\n"
         "A flag takes \\fB\\-\\-name value\\fR or \\fB\\-\\-name=value\\fR, and its last use "
         "counts.");
    for (size_t i = 0; i < command->option_count; i++) print_option(&command->options[i], scenes);
    puts(".TP\n\\fB\\-h\\fR, \\fB\\-\\-help\\fR\nshow the help\n"
         ".TP\n\\fB\\-\\-version\\fR\nshow the version");
}

static void print_entries(const char *heading, char font, const CliEntry *entry) {
    if (entry) printf(".SH %s\n", heading);
    for (; entry && entry->name; entry++) {
        puts(".TP");
        print_styled(font, entry->name);
        putchar('\n');
        print_line(entry->meaning);
    }
}

static void print_see_also(const CliCommand *command) {
    const char *name = command->name, *subcommands[CLI_MAX_OPTIONS];
    const char *separator = ".SH SEE ALSO\n.BR ", *next = ",\n.BR ";
    size_t count = cli_list_subcommands(command, subcommands);
    for (size_t i = 0; i < count; i++, separator = next) {
        fputs(separator, stdout);
        print_page_name(name, (int)strlen(name), subcommands[i]);
        fputs(" (6)", stdout);
    }
    const char *other = cli_manual_of(command)->see_also;
    for (; other && *other; other += strspn(other, " "), separator = next) {
        int length = (int)strcspn(other, " ");
        fputs(separator, stdout);
        print_page_name(other, length, NULL);
        fputs(" (6)", stdout);
        other += length;
    }
    if (separator == next) putchar('\n');
}

void cli_print_man(const CliCommand *command, CliScenes scenes) {
    const CliManual *manual = cli_manual_of(command);
    const CliEntry statuses[] = {{"0", "Success."},
                                 {"1", manual->failure ? manual->failure : "The run failed."},
                                 {"2", "A bad argument or input file."},
                                 {0}};
    print_heading(command);
    print_synopsis(command);
    puts(".SH DESCRIPTION");
    print_text(command->summary, true);
    print_text(manual->description, false);
    print_text(manual->notes, false);
    print_subcommands(command);
    print_options(command, scenes);
    print_entries("ENVIRONMENT", 'B', manual->environment);
    print_entries("FILES", 'I', manual->files);
    print_entries("EXIT STATUS", 'B', statuses);
    print_entries("EXAMPLES", 'B', manual->examples);
    print_see_also(command);
}

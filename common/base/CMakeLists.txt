topple_library(
    SOURCES array.c cli.c cli_completion.c cli_dispatch.c cli_help.c cli_man.c decimal.c durations.c embedded.c
            error.c log.c memory.c output.c progress.c stop.c text.c thread.c utf8.c
    USES Threads::Threads)

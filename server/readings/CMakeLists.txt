topple_library(SOURCES accounts.c audit.c gathering.c inspector.c instruments.c reporter.c
                       selection.c surveyor.c
               USES common_base common_protocol server_game)

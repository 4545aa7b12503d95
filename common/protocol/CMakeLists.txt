topple_library(SOURCES acks.c bad_link.c messages.c motion.c outbox.c quantise.c shots.c
               USES common_base common_math)

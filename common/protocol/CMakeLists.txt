topple_library(SOURCES acks.c lab.c messages.c motion.c note_channel.c outbox.c quantise.c
                       readings_page.c shots.c words.c
               USES common_base common_math)

# Nothing reads the floating-point flags, and keeping them right would stop the vectors.
set_source_files_properties(quantise.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

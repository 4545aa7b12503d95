topple_library(SOURCES belief.c choose.c congestion.c controls.c entries.c glides.c impacts.c
                       mirror.c page_sender.c player.c roster.c sent_log.c sessions.c
                       sessions_replicate.c stream.c tenants.c
               USES common_base common_protocol server_game server_readings)

# Nothing reads the floating-point flags, and keeping them right would stop the scan's vectors.
set_source_files_properties(belief.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

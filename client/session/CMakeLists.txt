topple_library(SOURCES impact_queue.c lab_news.c link_history.c own_shots.c readings.c
                       readings_survey.c reasons.c replica.c roster.c session.c session_notes.c
                       spawn.c track.c view_clock.c viewer.c
               USES common_base common_protocol)

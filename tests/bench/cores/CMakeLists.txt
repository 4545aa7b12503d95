add_executable(topple-server-probed probe.c "${PROJECT_SOURCE_DIR}/server/app/main.c")
target_link_libraries(topple-server-probed PRIVATE server_app server_physics)
target_link_options(topple-server-probed PRIVATE
    LINKER:--wrap=pool_run,--wrap=senders_run,--wrap=player_send,--wrap=monitor_add_tick
    LINKER:--wrap=senders_begin_task,--wrap=senders_finish_task)

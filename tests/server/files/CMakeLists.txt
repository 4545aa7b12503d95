topple_test(recorder USES server_files tests_server_app tests_server_recording)
add_dependencies(server_files_recorder_test topple-server)
topple_test(sync USES server_files tests_server_app tests_server_recording)
topple_test(folder USES server_files tests_server_app tests_server_recording)
add_dependencies(server_files_folder_test topple-server)
if(NOT TOPPLE_SANITIZE)  # whose own memory no limit would allow
    topple_test(memory USES server_host tests_server_recording)
endif()

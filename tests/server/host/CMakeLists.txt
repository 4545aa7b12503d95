topple_test(ban_file USES server_host)
topple_test(job USES server_host)
topple_test(notices USES server_host)
topple_test(rights USES server_host)
if(NOT TOPPLE_SANITIZE)  # whose own memory no limit would allow
    topple_test(memory USES server_host tests_server_timeline_recording)
endif()

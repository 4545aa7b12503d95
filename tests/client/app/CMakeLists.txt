topple_test(last_game USES client_app)

add_subdirectory(controls)

topple_library(
    SOURCES commands.c copy.c entities.c grip.c
            blast.c builder.c builder_read.c fields.c game.c lesson_read.c orientation_read.c paint.c posing.c scene.c
            scene_body.c scene_shots.c scene_text.c start_view.c
    USES common_base common_json common_math common_protocol topple_physics)

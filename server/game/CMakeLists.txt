topple_library(
    SOURCES blast.c commands.c copy.c entities.c game.c grip.c posing.c
            scene/body.c scene/builder.c scene/builder_read.c scene/fields.c scene/lesson_read.c
            scene/orientation.c scene/paint.c scene/scene.c scene/shots.c scene/start_view.c
            scene/text.c
    USES common_base common_json common_math common_protocol topple_physics)

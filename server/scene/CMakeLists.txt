topple_library(USES common_json common_protocol topple_physics)

set(scenes castle town chimney glasshouse
           planks dominoes bowling pyramid ballpit siege aqueduct temple rockslide classic
           wrecking-ball trebuchet rope-bridge cradle chain-reaction
           lesson-1 lesson-2 lesson-3 lesson-4 lesson-5 lesson-6 lesson-7 lesson-8 lesson-9
           lesson-10)
list(TRANSFORM scenes REPLACE ".+" "built_in/\\0.json")
topple_embed(server_scene built_in_scenes FILES ${scenes})

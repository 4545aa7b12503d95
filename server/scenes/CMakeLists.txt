topple_library(SOURCES built_in.c USES common_base)
topple_embed(server_scenes built_in_scenes
    FILES castle.json planks.json dominoes.json bowling.json pyramid.json ballpit.json siege.json
          classic.json lesson-1.json lesson-2.json lesson-3.json lesson-4.json lesson-5.json)

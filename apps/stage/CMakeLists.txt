tarn_library(stage
    SOURCES atmosphere.cpp chunks.cpp cutouts.cpp daylight.cpp display.cpp dressing.cpp
            landscape.cpp outlook.cpp props.cpp scenery.cpp setting.cpp setting_file.cpp stage.cpp survey.cpp
            textures.cpp
    PUBLIC tarn::environment_io tarn::host tarn::world
    PRIVATE tarn::io)
tarn_shaders(tarn_stage
    shaders/stage_ground.vert shaders/stage_ground_shadow.vert shaders/stage_ground.frag
    shaders/stage_tree.vert shaders/stage_stone.vert shaders/stage_grass.vert shaders/stage_turned.vert
    shaders/stage_model.vert shaders/stage_model.frag shaders/stage_model_shadow.frag
    shaders/stage_prop.frag shaders/stage_prop_shadow.frag
    shaders/stage_screen.vert shaders/stage_light.frag shaders/stage_compose.frag
    shaders/stage_tone.frag shaders/stage_edges.frag)

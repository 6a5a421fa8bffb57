tarn_library(stage
    SOURCES setting.cpp setting_file.cpp stage.cpp
            drawing/cutouts.cpp drawing/pipelines.cpp drawing/readback.cpp drawing/recorder.cpp drawing/scenery.cpp
            drawing/textures.cpp drawing/uploads.cpp
            ground/chunks.cpp ground/dressing.cpp ground/gates.cpp ground/landscape.cpp ground/nearby_water.cpp
            ground/props.cpp ground/survey.cpp
            light/atmosphere.cpp light/daylight.cpp light/outlook.cpp
    PUBLIC tarn::environment_io tarn::host tarn::world
    PRIVATE tarn::io)
tarn_shaders(tarn_stage
    shaders/stage_ground.vert shaders/stage_ground_shadow.vert shaders/stage_ground.frag
    shaders/stage_tree.vert shaders/stage_stone.vert shaders/stage_grass.vert shaders/stage_turned.vert
    shaders/stage_model.vert shaders/stage_model.frag shaders/stage_model_shadow.frag
    shaders/stage_prop.frag shaders/stage_prop_shadow.frag
    shaders/stage_screen.vert shaders/stage_light.frag shaders/stage_compose.frag
    shaders/stage_tone.frag shaders/stage_edges.frag)

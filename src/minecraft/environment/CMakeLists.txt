tarn_library(environment
    SOURCES attributes.cpp fog.cpp frame.cpp layouts.cpp lightmap.cpp presets.cpp state.cpp
            stepper.cpp timeline.cpp transforms.cpp
    PUBLIC tarn::core)

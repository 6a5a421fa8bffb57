find_package(nlohmann_json REQUIRED)

tarn_tests(environment
    SOURCES files_test.cpp rules_test.cpp
    LINK tarn::environment_io nlohmann_json::nlohmann_json)

tarn_tests(environment_glsl
    SOURCES glsl_test.cpp shader_bench.cpp
    LINK tarn::environment tarn::host)
tarn_shaders(environment_glsl_tests
    ../../../src/minecraft/environment/glsl/lightmap.frag
    shaders/chunk.frag shaders/line.vert shaders/probe.frag shaders/screen.vert)

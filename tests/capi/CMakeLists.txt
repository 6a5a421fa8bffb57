# What engines in other languages use: the C API, and shaders in HLSL, MSL and Godot's language.
tarn_tests(capi LINK tarn::stage
    SOURCES world_test.cpp live_test.cpp device_test.cpp engine_rules_test.cpp engine_waves_test.cpp released_layout.c)

set(probe ${CMAKE_CURRENT_SOURCE_DIR}/waves_probe)
add_custom_command(OUTPUT hlsl_probe.h DEPENDS ${probe}.hlsl ${tarn_HLSL_DIRS}/tarn/waves.hlsl
    COMMAND ${TARN_GLSLANG} -D -V -S comp -e main --quiet -I${tarn_HLSL_DIRS} --vn hlsl_probe -o hlsl_probe.h ${probe}.hlsl)
add_custom_command(OUTPUT godot_probe.h DEPENDS ${probe}.comp ${tarn_GODOT_DIRS}/tarn/waves.gdshaderinc
    COMMAND ${TARN_GLSLANG} -V -R --set-default-uniform-block Material 0 0 --quiet -I${tarn_GODOT_DIRS}
        --vn godot_probe -o godot_probe.h ${probe}.comp)
target_sources(capi_tests PRIVATE hlsl_probe.h godot_probe.h)
set_property(SOURCE engine_rules_test.cpp PROPERTY COMPILE_DEFINITIONS
    TARN_HLSL_DIR="${tarn_HLSL_DIRS}" TARN_GODOT_DIR="${tarn_GODOT_DIRS}")
target_include_directories(capi_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME EngineRules.UnityChoosesTheRegister
    COMMAND ${TARN_GLSLANG} -D -E -S vert -DUNITY_VERSION=600000 ${tarn_HLSL_DIRS}/tarn/waves.hlsl)
set_tests_properties(EngineRules.UnityChoosesTheRegister PROPERTIES
    PASS_REGULAR_EXPRESSION "cbuffer TarnWaves *{" FAIL_REGULAR_EXPRESSION register)

tarn_find_package(spirv_cross REQUIRED)
tarn_tests(capi_plan SOURCES plan_test.cpp plan_host.c shader_files_test.cpp LINK tarn::plan TarnNeeds::spirv_cross)
set_target_properties(capi_plan_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_definitions(capi_plan_tests PRIVATE TARN_SHADER_DIR="${tarn_SHADER_DIR}")
target_include_directories(capi_plan_tests SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/src/render/generated)
add_dependencies(capi_plan_tests tarn_shader_files)
add_test(NAME ShaderFiles.HlslCompiles COMMAND ${CMAKE_COMMAND} -DFOLDER=${tarn_SHADER_DIR}/hlsl -DGLSLANG=${TARN_GLSLANG}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/compile_hlsl.cmake)

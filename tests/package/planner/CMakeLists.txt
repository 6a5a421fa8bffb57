# An outside project that links tarn::plan alone, and compiles the lighting with its own shadow and fog.
cmake_minimum_required(VERSION 3.22)
project(planner LANGUAGES C)

if(tarn_folder)
    enable_language(CXX)
    add_subdirectory(${tarn_folder} tarn)
else()
    find_package(tarn 0.1 REQUIRED COMPONENTS plan)
endif()
add_executable(planner main.c)
target_link_libraries(planner PRIVATE tarn::plan)

find_program(glslang NAMES glslangValidator glslang REQUIRED)
find_file(lighting render/passes/lighting/lighting.comp PATHS ${tarn_SHADER_SOURCE_DIRS} NO_DEFAULT_PATH REQUIRED)
list(TRANSFORM tarn_SHADER_SOURCE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
add_custom_command(OUTPUT lighting.spv DEPENDS tarn_host_light.glsl VERBATIM
    COMMAND ${glslang} --target-env vulkan1.1 --auto-map-bindings -DTARN_HOST_LIGHT
            -I${PROJECT_SOURCE_DIR} ${includes} -o lighting.spv ${lighting})
add_custom_target(host_lighting ALL DEPENDS lighting.spv)

file(WRITE ${PROJECT_BINARY_DIR}/shader_dir "${tarn_SHADER_DIR}")

find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
tarn_find_package(xxhash REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../scene/*.cpp ../terrain/generate/*.cpp)
tarn_library(bake
    SOURCES ${sources}
    PUBLIC tarn::world
    PRIVATE hwy::hwy meshoptimizer::meshoptimizer TarnNeeds::xxhash)

# Cache entries are named after the code that made them too.
file(GLOB_RECURSE code CONFIGURE_DEPENDS *.?pp ../core/*.?pp ../scene/*.?pp ../shallow/*.?pp ../terrain/terrain.cpp
    ../world/file/*.?pp ../world/tile*.?pp ../world/waves/*.glsl)
file(CONFIGURE OUTPUT code_files.txt CONTENT "@code@" @ONLY) # too long for a command line on Windows
add_custom_command(OUTPUT code_digest.inc
    COMMAND ${CMAKE_COMMAND} -DLIST=code_files.txt -DOUTPUT=code_digest.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/jobs/code_digest.cmake
    DEPENDS ${code} ${CMAKE_CURRENT_BINARY_DIR}/code_files.txt jobs/code_digest.cmake VERBATIM)
target_sources(tarn_bake PRIVATE code_digest.inc)
target_include_directories(tarn_bake PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

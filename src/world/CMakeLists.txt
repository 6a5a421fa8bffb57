find_package(hwy REQUIRED)
find_package(Threads REQUIRED)
tarn_find_package(zstd REQUIRED)
tarn_find_package(xxhash REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../shallow/*.cpp)
tarn_library(world
    SOURCES ${sources}
    PUBLIC tarn::core
    PRIVATE hwy::hwy TarnNeeds::zstd TarnNeeds::xxhash Threads::Threads)

include(${PROJECT_SOURCE_DIR}/cmake/engine_waves.cmake)
set(tarn_HLSL_DIRS ${PROJECT_BINARY_DIR}/hlsl CACHE INTERNAL "Where tarn/waves.hlsl is included from")
set(tarn_GODOT_DIRS ${PROJECT_BINARY_DIR}/godot CACHE INTERNAL "Where tarn/waves.gdshaderinc is copied from")
tarn_write_engine_waves(${tarn_HLSL_DIRS}/tarn/waves.hlsl ${tarn_GODOT_DIRS}/tarn/waves.gdshaderinc)

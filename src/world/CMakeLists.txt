find_package(hwy REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
tarn_library(world
    SOURCES changes.cpp drawing.cpp format.cpp ground.cpp overview.cpp pools.cpp query.cpp
            ray_cast.cpp ripples.cpp state.cpp streaming.cpp wave_bank.cpp wave_kernel.cpp world.cpp
            floating/floater.cpp floating/load.cpp floating/outer_skin.cpp floating/shape.cpp
            floating/solid.cpp floating/wetting.cpp
    PUBLIC tarn::core
    PRIVATE hwy::hwy PkgConfig::zstd PkgConfig::xxhash Threads::Threads)

include(${PROJECT_SOURCE_DIR}/cmake/hlsl.cmake)
set(tarn_HLSL_DIRS ${PROJECT_BINARY_DIR}/hlsl CACHE INTERNAL "Where tarn/waves.hlsl is included from")
tarn_hlsl(${CMAKE_CURRENT_SOURCE_DIR}/waves.hlsl.in ${tarn_HLSL_DIRS}/tarn/waves.hlsl)

find_package(hwy REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
tarn_library(world
    SOURCES ${sources}
    PUBLIC tarn::core
    PRIVATE hwy::hwy PkgConfig::zstd PkgConfig::xxhash Threads::Threads)

include(${PROJECT_SOURCE_DIR}/cmake/hlsl.cmake)
set(tarn_HLSL_DIRS ${PROJECT_BINARY_DIR}/hlsl CACHE INTERNAL "Where tarn/waves.hlsl is included from")
tarn_hlsl(${CMAKE_CURRENT_SOURCE_DIR}/waves/waves.hlsl.in ${tarn_HLSL_DIRS}/tarn/waves.hlsl)

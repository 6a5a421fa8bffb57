find_package(hwy REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
tarn_library(world
    SOURCES format.cpp query.cpp ray_cast.cpp state.cpp wave_bank.cpp wave_kernel.cpp world.cpp
    PUBLIC tarn::core
    PRIVATE hwy::hwy PkgConfig::zstd PkgConfig::xxhash)

find_package(GDAL 3.4 REQUIRED)
find_package(PNG REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tinyexr REQUIRED)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../terrain/hydrology/*.cpp)
tarn_library(io
    SOURCES ${sources}
    PUBLIC tarn::core tarn::bake
    PRIVATE GDAL::GDAL PNG::PNG PkgConfig::xxhash tinyexr::tinyexr PkgConfig::tomlplusplus PkgConfig::stb
        PkgConfig::tinygltf PkgConfig::draco PkgConfig::webp meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)

# The tests write their own rasters and read Tarn's images back with the formats' libraries.
find_package(GDAL REQUIRED)
find_package(tinyexr REQUIRED)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
tarn_tests(io
    SOURCES ${sources}
    LINK tarn::io GDAL::GDAL tinyexr::tinyexr PkgConfig::tinygltf PkgConfig::draco PkgConfig::webp
        meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)

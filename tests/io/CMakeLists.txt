# The tests write their own rasters and read Tarn's images back with the formats' libraries.
find_package(GDAL REQUIRED)
find_package(tinyexr REQUIRED)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
tarn_tests(io
    SOURCES ${sources}
    LINK tarn::io GDAL::GDAL tinyexr::tinyexr PkgConfig::tinygltf)

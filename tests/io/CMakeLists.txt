# The tests write their own rasters and read Tarn's images back with the formats' libraries.
find_package(GDAL REQUIRED)
find_package(tinyexr REQUIRED)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

tarn_tests(io
    SOURCES export_test.cpp map_test.cpp points_and_images_test.cpp scene_test.cpp starter_test.cpp terrain_test.cpp
    LINK tarn::io GDAL::GDAL tinyexr::tinyexr PkgConfig::tinygltf)

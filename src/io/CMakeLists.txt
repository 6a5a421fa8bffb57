find_package(GDAL 3.4 REQUIRED)
find_package(tinyexr REQUIRED)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

tarn_library(io
    SOURCES
        drainage.cpp export.cpp export_mesh.cpp files.cpp gdal.cpp gltf.cpp images.cpp map_frame.cpp numbers.cpp
        outlines.cpp points.cpp raster_gdal.cpp raster_plain.cpp scene_file.cpp scene_keys.cpp scene_table.cpp
        starter_scene.cpp terrain_file.cpp terrain_pages.cpp voids.cpp
    PUBLIC tarn::core tarn::bake
    PRIVATE GDAL::GDAL tinyexr::tinyexr PkgConfig::tomlplusplus PkgConfig::stb PkgConfig::tinygltf)

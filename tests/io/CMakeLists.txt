# The tests write their own rasters and read Tarn's images back with the formats' libraries.
find_package(GDAL REQUIRED)
find_package(tinyexr REQUIRED)

tarn_tests(io
    SOURCES points_and_images_test.cpp scene_test.cpp terrain_test.cpp
    LINK tarn::io GDAL::GDAL tinyexr::tinyexr)

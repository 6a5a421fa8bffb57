find_package(GDAL REQUIRED)
find_package(Threads REQUIRED)
tarn_tests(flow SOURCES flood_plain_test.cpp flow_test.cpp long_river_test.cpp yuba_test.cpp
    LINK tarn::bake tarn::io GDAL::GDAL Threads::Threads)

find_package(meshoptimizer REQUIRED)
tarn_library(bake
    SOURCES bake.cpp erosion.cpp field.cpp lake.cpp river.cpp river_profile.cpp sea.cpp segments.cpp spline.cpp
            surface_mesh.cpp validate.cpp valley.cpp
    PUBLIC tarn::world
    PRIVATE meshoptimizer::meshoptimizer)

find_package(hwy REQUIRED)
target_sources(tarn_bake PRIVATE
    flow/corridor.cpp flow/guided.cpp flow/hydraulic.cpp flow/hydraulic_field.cpp flow/shallow_water.cpp)
target_link_libraries(tarn_bake PRIVATE hwy::hwy)

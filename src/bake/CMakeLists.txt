find_package(meshoptimizer REQUIRED)
tarn_library(bake
    SOURCES bake.cpp erosion.cpp field.cpp lake.cpp river.cpp river_profile.cpp sea.cpp segments.cpp spline.cpp
            surface_mesh.cpp validate.cpp landforms.cpp valley.cpp
    PUBLIC tarn::world
    PRIVATE meshoptimizer::meshoptimizer)

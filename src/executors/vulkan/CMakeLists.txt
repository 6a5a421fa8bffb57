find_package(Vulkan REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tarn_library(render SOURCES ${sources} PUBLIC tarn::plan Vulkan::Headers PRIVATE tarn::gpu)

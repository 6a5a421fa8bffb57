tarn_library(render
    SOURCES frame_constants.cpp passes.cpp patterns.cpp renderer.cpp ripples.cpp splashes.cpp
            view_resources.cpp world_cache.cpp
    PUBLIC tarn::world Vulkan::Headers
    PRIVATE tarn::gpu)
file(GLOB shaders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag shaders/*.comp)
tarn_shaders(tarn_render ${shaders})

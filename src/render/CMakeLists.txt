tarn_library(render
    SOURCES frame_constants.cpp host_checks.cpp pass_commands.cpp passes.cpp patterns.cpp program.cpp renderer.cpp
            ripples.cpp splashes.cpp texture_slots.cpp view_resources.cpp world_cache.cpp
            ../executors/vulkan/requirements.cpp
    PUBLIC tarn::world Vulkan::Headers
    PRIVATE tarn::gpu)
file(GLOB shaders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag shaders/*.comp)
tarn_shaders(tarn_render ${shaders})

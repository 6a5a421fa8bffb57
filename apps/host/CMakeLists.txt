find_package(Vulkan REQUIRED)
tarn_library(host SOURCES context.cpp frame.cpp frame_queue.cpp instance.cpp PUBLIC Vulkan::Vulkan tarn::gpu tarn::render)

if("editor" IN_LIST tarn_chosen)
    find_package(glfw3 3.3 REQUIRED)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
    # Debian's libimgui.a holds the back ends, which call GLFW and Vulkan.
    set_property(TARGET PkgConfig::imgui APPEND PROPERTY INTERFACE_LINK_LIBRARIES glfw Vulkan::Vulkan)
    tarn_library(window
        SOURCES gui_input.cpp gui_renderer.cpp swapchain.cpp window.cpp
        PUBLIC tarn::host PkgConfig::imgui glfw)
endif()

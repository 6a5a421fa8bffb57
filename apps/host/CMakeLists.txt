find_package(Vulkan REQUIRED)
tarn_library(host SOURCES context.cpp instance.cpp PUBLIC Vulkan::Vulkan tarn::gpu tarn::render)

find_package(Vulkan REQUIRED)
tarn_library(gpu SOURCES device.cpp pipelines.cpp resources.cpp PUBLIC tarn::core Vulkan::Headers)

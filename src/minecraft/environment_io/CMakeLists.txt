find_package(nlohmann_json REQUIRED)
tarn_library(environment_io
    SOURCES pictures.cpp report.cpp state_file.cpp
    PUBLIC tarn::environment
    PRIVATE nlohmann_json::nlohmann_json)

tarn_library(core SOURCES result.cpp suggest.cpp tasks.cpp terrain.cpp water_types.cpp)

tarn_library(core SOURCES draft.cpp result.cpp suggest.cpp tasks.cpp terrain.cpp water_types.cpp)

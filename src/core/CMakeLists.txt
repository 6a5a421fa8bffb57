file(GLOB sources CONFIGURE_DEPENDS *.cpp ../terrain/*.cpp)
tarn_library(core SOURCES ${sources})

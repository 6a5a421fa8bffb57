find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER sources EXCLUDE REGEX "/real_terrain_test.cpp$")
tarn_tests(bake SOURCES ${sources} LINK tarn::bake Threads::Threads)
# Apart, as it would take minutes under the sanitizers.
tarn_tests(real_terrain SOURCES real_terrain_test.cpp LINK tarn::bake tarn::io Threads::Threads)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_test(NAME Cache.AKilledBakeLosesNothing COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/killed_bake.sh $<TARGET_FILE:tarn>)
endif()

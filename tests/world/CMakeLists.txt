find_package(Threads REQUIRED)
tarn_find_package(zstd REQUIRED)
tarn_find_package(xxhash REQUIRED)

tarn_tests(world SOURCES change_test.cpp drifting_test.cpp file_test.cpp floating_test.cpp fuzz_target.cpp
    fall_test.cpp motion_test.cpp query_test.cpp
    LINK tarn::bake TarnNeeds::zstd TarnNeeds::xxhash)
# Apart, so that the thread sanitizer needs to build nothing but the world.
tarn_tests(streaming SOURCES streaming_test.cpp LINK tarn::world Threads::Threads)

function(world_tool name source)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE tarn::world glm::glm ${ARGN})
    tarn_portable(${name})
endfunction()

world_tool(make_world_fixture make_fixture.cpp)
world_tool(world_answers answers.cpp fmt::fmt)
tarn_strict(world_answers)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    world_tool(fuzz_world fuzz_target.cpp TarnNeeds::zstd TarnNeeds::xxhash -fsanitize=fuzzer)
endif()

if(TARGET boat_server)
    find_package(Bullet MODULE REQUIRED)
    tarn_tests(bullet SOURCES bullet_test.cpp LINK tarn::world ${BULLET_LIBRARIES})
    target_include_directories(bullet_tests SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})

    add_test(NAME BoatServer.GoesOverTheFallIntoTheLake
        COMMAND boat_server ${CMAKE_CURRENT_SOURCE_DIR}/version-1.tarn 30 32 120)
    set_tests_properties(BoatServer.GoesOverTheFallIntoTheLake PROPERTIES PASS_REGULAR_EXPRESSION
        "120,boat,[^\n]*,lake\n120,log 1,[^\n]*,lake\n120,log 2,[^\n]*,lake\n120,log 3,[^\n]*,lake\n")
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        add_test(NAME BoatServer.LinksNoVulkan COMMAND ldd $<TARGET_FILE:boat_server>)
        set_tests_properties(BoatServer.LinksNoVulkan PROPERTIES FAIL_REGULAR_EXPRESSION vulkan)
    endif()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

# tarn_tests(NAME SOURCES ... LINK ...) makes one test program.
function(tarn_tests name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
    add_executable(${name}_tests ${ARG_SOURCES})
    target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${name}_tests PRIVATE TARN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_compile_options(${name}_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
    target_link_libraries(${name}_tests PRIVATE ${ARG_LINK} GTest::gtest_main GTest::gmock fmt::fmt glm::glm)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

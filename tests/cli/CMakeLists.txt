# These run the built program, with POSIX calls.
if(UNIX)
    find_package(nlohmann_json REQUIRED)
    tarn_tests(cli SOURCES cli_test.cpp LINK tarn::core nlohmann_json::nlohmann_json)
    target_compile_definitions(cli_tests PRIVATE TARN_PROGRAM="$<TARGET_FILE:tarn>")
    add_dependencies(cli_tests tarn)
endif()

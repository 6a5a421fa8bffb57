# These kill processes and start an X server, with Linux's calls.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    tarn_tests(editor SOURCES building_test.cpp document_test.cpp session_test.cpp tools_test.cpp view_test.cpp
               window_test.cpp
               LINK tarn::editor)
    target_compile_definitions(editor_tests PRIVATE TARN_PROGRAM="$<TARGET_FILE:tarn>")
    add_dependencies(editor_tests tarn)
endif()

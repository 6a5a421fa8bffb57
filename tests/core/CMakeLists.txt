tarn_tests(core SOURCES appearance_test.cpp draft_test.cpp LINK tarn::core)

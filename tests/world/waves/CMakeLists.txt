tarn_tests(waves SOURCES shelter_test.cpp surf_test.cpp tide_test.cpp waves_test.cpp LINK tarn::bake)

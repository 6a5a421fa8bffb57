tarn_tests(waves SOURCES waves_test.cpp LINK tarn::bake)

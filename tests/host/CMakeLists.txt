tarn_tests(host SOURCES context_test.cpp requirements_test.cpp LINK tarn::host)
tarn_shaders(host_tests count.comp)

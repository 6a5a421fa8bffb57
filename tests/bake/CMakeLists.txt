find_package(Threads REQUIRED)
tarn_tests(bake SOURCES valley_test.cpp LINK tarn::bake tarn::io Threads::Threads)

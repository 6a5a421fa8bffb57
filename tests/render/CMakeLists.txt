tarn_tests(render SOURCES agreement_test.cpp host.cpp LINK tarn::stage tarn::bake)

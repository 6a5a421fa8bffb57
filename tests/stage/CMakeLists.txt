tarn_tests(stage
    SOURCES context_test.cpp cutouts_test.cpp ground_test.cpp outlook_test.cpp picture_test.cpp setting_test.cpp
    LINK tarn::stage tarn::bake)

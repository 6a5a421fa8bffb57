tarn_tests(stage
    SOURCES cutouts_test.cpp ground_test.cpp mirror_test.cpp outlook_test.cpp picture_test.cpp recorder_test.cpp
            setting_test.cpp
    LINK tarn::stage tarn::bake tarn::io)

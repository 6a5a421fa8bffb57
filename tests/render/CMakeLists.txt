add_library(tarn_test_host STATIC host.cpp)
tarn_test_program(tarn_test_host)
target_link_libraries(tarn_test_host PUBLIC tarn::stage tarn::bake)
tarn_shaders(tarn_test_host glass.comp)

add_executable(render_tests
    agreement_test.cpp camera_test.cpp changes_test.cpp embedding_test.cpp light_test.cpp ripple_test.cpp
    surface_test.cpp)
tarn_test_program(render_tests tarn_test_host)

tarn_tests(contract SOURCES contract_test.cpp LINK tarn::render tarn::bake)

tarn_test_on_drivers(Render render_tests)
# SwiftShader is there for the fallbacks. These take none that the others do not, and it is slow at them.
set(slow Qualities.* Veil.* WaterTextures.* Robustness.* Ripples.AWake* Ripples.StayBounded* Ripples.DoNotDepend*)
list(JOIN slow : slow)
set_property(TEST Render.SwiftShader APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-${slow})

find_package(Threads REQUIRED)
tarn_tests(live SOURCES physics_test.cpp state_test.cpp things_test.cpp world_test.cpp LINK tarn::bake Threads::Threads)

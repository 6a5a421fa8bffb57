find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

# The demo's scenes are compiled in, so that it runs from any folder.
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml)
tarn_embed_texts(built_in_scenes.inc BuiltInScene NAME_WE toml ${scenes})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tarn ${sources})
target_include_directories(tarn PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tarn PRIVATE TARN_VERSION="${PROJECT_VERSION}")
target_link_libraries(tarn PRIVATE boat_film tarn::stage tarn::io tarn::environment_io
    $<TARGET_NAME_IF_EXISTS:tarn_editor> $<TARGET_NAME_IF_EXISTS:tarn_packs>
    CLI11::CLI11 fmt::fmt glm::glm nlohmann_json::nlohmann_json TBB::tbb)
tarn_strict(tarn)
tarn_shaders(tarn bench_sampling.comp)

# The benchmarks' objects once more, without what needs GDAL.
add_executable(tarn-bench EXCLUDE_FROM_ALL portable/main.cpp
    "$<FILTER:$<FILTER:$<TARGET_OBJECTS:tarn>,INCLUDE,/(bench[a-z_]*|console|terminal)\\.cpp>,EXCLUDE,bench_edit>")
target_include_directories(tarn-bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tarn-bench PRIVATE tarn::stage tarn::bake fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
target_link_options(tarn-bench PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
add_dependencies(tarn-bench tarn)

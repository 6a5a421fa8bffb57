find_package(Bullet MODULE REQUIRED)

add_library(drift STATIC drift.cpp)
target_include_directories(drift PUBLIC .)
target_include_directories(drift SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(drift PUBLIC tarn::world PRIVATE ${BULLET_LIBRARIES})

add_executable(boat_server boat_server.cpp)
target_link_libraries(boat_server PRIVATE drift)

# `tarn demo boat` runs it.
add_library(boat_film STATIC boat_film.cpp)
target_include_directories(boat_film PUBLIC ${tarn_source_roots})
target_link_libraries(boat_film PUBLIC drift tarn::stage glm::glm)

# Each of these also builds on its own, against an installed Tarn.
add_subdirectory(c_server)
add_subdirectory(minimal_host)

foreach(example drift boat_server boat_film c_server minimal_host)
    tarn_strict(${example})
endforeach()

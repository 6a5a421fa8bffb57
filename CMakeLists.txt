cmake_minimum_required(VERSION 3.22)
project(tarn VERSION 0.1.0 DESCRIPTION "An open water system for open worlds" LANGUAGES C CXX)

set(TARN_COMPONENTS "" CACHE STRING
    "What to build, such as world or world;render. Empty for all, or as a subproject for all that can be built")
option(TARN_SHARED "Make shared libraries beside the static ones, as BUILD_SHARED_LIBS does" ${PROJECT_IS_TOP_LEVEL})
option(TARN_INSTALL "Make the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(TARN_TESTS "Build the tests, which need every component" ${PROJECT_IS_TOP_LEVEL})
option(TARN_WARNINGS_AS_ERRORS "Stop at a compiler warning in Tarn's source" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/components.cmake)
include(cmake/libraries.cmake)
if("plan" IN_LIST tarn_chosen)
    include(cmake/shaders.cmake)
endif()

# A project that includes Tarn compiles only the libraries that it links.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TARN_INSTALL)
    set(on_demand EXCLUDE_FROM_ALL)
else()
    set(on_demand "")
endif()
foreach(component ${tarn_chosen})
    if(component STREQUAL cli)
        add_subdirectory(examples ${on_demand})
    endif()
    add_subdirectory(${tarn_${component}_FOLDER} ${on_demand})
endforeach()
add_subdirectory(src/capi ${on_demand})

set(tarn_GLSL_DIRS ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src/minecraft/environment/glsl
    ${PROJECT_SOURCE_DIR}/src/render/glsl CACHE INTERNAL "Where tarn/*.glsl is included from")

if(TARN_INSTALL)
    include(cmake/install.cmake)
endif()
if(TARN_INSTALL AND PROJECT_IS_TOP_LEVEL)
    include(cmake/debian.cmake)
endif()

if(TARN_TESTS AND "cli" IN_LIST tarn_chosen)
    enable_testing()
    add_subdirectory(tests)
endif()

# Where `#include "room/file.hpp"` is found.
set(tarn_source_roots ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/apps)

# Gives a target Tarn's warnings. Contraction is off so that a bake's bytes do not depend on the compiler.
function(tarn_strict target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise $<$<BOOL:${TARN_WARNINGS_AS_ERRORS}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            -Wno-missing-field-initializers -ffp-contract=off
            $<$<BOOL:${TARN_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
endfunction()

# Links the static library's objects once more. What it uses of other libraries' internals comes from their
# archives, as a hidden copy.
function(tarn_shared_library name)
    set(target tarn_${name}_shared)
    add_library(${target} SHARED $<TARGET_OBJECTS:tarn_${name}>)
    tarn_public_headers(${target})
    list(TRANSFORM ARGN REPLACE "^tarn_(.+)" "tarn_\\1_shared")
    target_link_libraries(${target} PUBLIC ${ARGN} PRIVATE tarn_${name})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME tarn_${name} EXPORT_NAME ${name} LINKER_LANGUAGE CXX
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(WIN32)
        target_compile_definitions(tarn_${name} PRIVATE TARN_BUILDING_SHARED)
        set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_NAME tarn_${name}_import)
    elseif(APPLE)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH @loader_path)
    else()
        set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
        target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--exclude-libs=ALL,--as-needed)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN LINK_DEPENDS ${exports})
    endif()
endfunction()

# Writes `TYPE{"name", R"DELIMITER(text)DELIMITER"},` for each file. NAME_PART is as get_filename_component takes it.
function(tarn_embed_texts output type name_part delimiter)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    set(entries "")
    foreach(file ${ARGN})
        get_filename_component(name ${file} ${name_part})
        file(READ ${file} text)
        string(APPEND entries "${type}{\"${name}\", R\"${delimiter}(${text})${delimiter}\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()

function(tarn_public_headers target)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()

# tarn_library(NAME SOURCES ... PUBLIC ... PRIVATE ...) makes the target tarn::NAME. That is the static library,
# which Tarn's own programs need, except for a project that includes Tarn with BUILD_SHARED_LIBS.
function(tarn_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
    list(APPEND ARG_PRIVATE fmt::fmt glm::glm)
    list(TRANSFORM ARG_PRIVATE REPLACE "^(glm|nlohmann_json)::.+" "$<BUILD_INTERFACE:\\0>") # headers alone
    list(TRANSFORM ARG_PRIVATE REPLACE "^tarn::" tarn_)
    list(TRANSFORM ARG_PUBLIC REPLACE "^tarn::" tarn_)
    add_library(tarn_${name} STATIC ${ARG_SOURCES})
    tarn_public_headers(tarn_${name})
    target_include_directories(tarn_${name} PRIVATE ${tarn_source_roots})
    target_link_libraries(tarn_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    set_target_properties(tarn_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    tarn_strict(tarn_${name})

    # The gpu library has no public API, and so nothing to export.
    if((TARN_SHARED OR BUILD_SHARED_LIBS) AND tarn_${name}_INSTALLED AND NOT name STREQUAL gpu)
        tarn_shared_library(${name} ${ARG_PUBLIC})
    endif()
    if(BUILD_SHARED_LIBS AND TARGET tarn_${name}_shared AND NOT "cli" IN_LIST tarn_chosen)
        add_library(tarn::${name} ALIAS tarn_${name}_shared)
    else()
        add_library(tarn::${name} ALIAS tarn_${name})
    endif()
endfunction()

find_package(fmt REQUIRED)
find_package(glm REQUIRED)

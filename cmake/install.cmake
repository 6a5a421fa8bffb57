# cmake --install: libraries, headers, shader includes, the CMake package, pkg-config files and the program.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tarn)
set(data_folder ${CMAKE_INSTALL_DATADIR}/tarn)
set(glsl_folder ${data_folder}/glsl)
set(hlsl_folder ${data_folder}/hlsl)
set(godot_folder ${data_folder}/godot)
set(shader_folder ${data_folder}/shaders)

# Builds all that is installed, and no test.
add_custom_target(tarn_installable)

function(tarn_install_library target component flavour)
    add_dependencies(tarn_installable ${target})
    install(TARGETS ${target} EXPORT ${target}
        ARCHIVE COMPONENT ${component} LIBRARY COMPONENT ${component} RUNTIME COMPONENT ${component}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${target} NAMESPACE tarn:: FILE ${component}-${flavour}.cmake
        DESTINATION ${package_folder}/${flavour} COMPONENT ${component})
endfunction()

# Paths start from the file's own folder, so that a prefix can be moved.
function(tarn_install_pkg_config component)
    set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    file(RELATIVE_PATH includes ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    file(RELATIVE_PATH data ${folder} ${CMAKE_INSTALL_FULL_DATADIR}/tarn)
    set(modules ${tarn_${component}_PC})
    set(flags ${modules})
    list(FILTER flags INCLUDE REGEX "^-")
    list(FILTER modules EXCLUDE REGEX "^-")
    set(requires "")
    foreach(need ${tarn_${component}_NEEDS})
        if(TARGET tarn_${need}_shared)
            list(APPEND requires tarn-${need})
        else()
            list(APPEND modules tarn-${need})
        endif()
    endforeach()
    if(TARGET tarn_${component}_shared)
        set(text "Requires: ${requires}\nRequires.private: ${modules}\n")
        string(APPEND text "Libs: -L\${libdir} -ltarn_${component}\nLibs.private: ${flags}")
    else()
        list(APPEND requires ${modules})
        set(text "Requires: ${requires}\nLibs: -L\${libdir} -ltarn_${component} ${flags}")
    endif()
    string(REPLACE ";" " " text "${text}")
    configure_file(cmake/tarn.pc.in package/tarn-${component}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/package/tarn-${component}.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT ${component})
endfunction()

set(installed "")
set(dependencies "")
foreach(component ${tarn_chosen})
    if(tarn_${component}_INSTALLED)
        list(APPEND installed ${component})
        tarn_install_library(tarn_${component} ${component} static)
        if(TARGET tarn_${component}_shared)
            tarn_install_library(tarn_${component}_shared ${component} shared)
        endif()
        tarn_install_pkg_config(${component})
        tarn_with_needs(chain ${component})
        string(APPEND dependencies "    set(${component}_chain ${chain})\n"
            "    set(${component}_packages ${tarn_${component}_PACKAGES})\n")
    endif()
endforeach()

configure_package_config_file(cmake/tarn-config.cmake.in package/tarn-config.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS glsl_folder hlsl_folder godot_folder shader_folder
    NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/tarn-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/tarn-config.cmake ${PROJECT_BINARY_DIR}/package/tarn-config-version.cmake
    cmake/packages.cmake DESTINATION ${package_folder} COMPONENT core)
install(DIRECTORY include/tarn TYPE INCLUDE COMPONENT core)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC COMPONENT core)

file(GLOB glsl CONFIGURE_DEPENDS src/minecraft/environment/glsl/tarn/* src/render/glsl/tarn/*)
install(FILES ${glsl} include/tarn/block_members.h include/tarn/look_members.h
    DESTINATION ${glsl_folder}/tarn COMPONENT core)
install(FILES src/minecraft/environment/glsl/lightmap.frag DESTINATION ${glsl_folder} COMPONENT core)
if("world" IN_LIST tarn_chosen)
    install(DIRECTORY ${tarn_HLSL_DIRS}/ DESTINATION ${hlsl_folder} COMPONENT world)
    install(DIRECTORY ${tarn_GODOT_DIRS}/ DESTINATION ${godot_folder} COMPONENT world)
endif()

# Each file keeps its path from `root`.
function(tarn_install_shaders root destination)
    foreach(file ${ARGN})
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${root} OUTPUT_VARIABLE path)
        cmake_path(GET path PARENT_PATH folder)
        install(FILES ${file} DESTINATION ${destination}/${folder} COMPONENT plan)
    endforeach()
endfunction()

if("plan" IN_LIST tarn_chosen)
    add_dependencies(tarn_installable tarn_shader_files)
    get_target_property(shaders tarn_shader_files FILES)
    tarn_install_shaders(${tarn_SHADER_DIR} ${shader_folder} ${shaders})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS
        src/render/*.glsl src/render/*.vert src/render/*.frag src/render/*.comp src/world/*.glsl)
    list(REMOVE_ITEM sources ${glsl})
    tarn_install_shaders(${PROJECT_SOURCE_DIR}/src ${shader_folder}/source ${sources})
endif()

if("cli" IN_LIST tarn_chosen)
    add_dependencies(tarn_installable tarn)
    install(TARGETS tarn RUNTIME COMPONENT cli)
    install(DIRECTORY scenes DESTINATION ${data_folder} COMPONENT cli)
    install(DIRECTORY docs TYPE DOC COMPONENT cli)
    install(DIRECTORY examples/minimal_host examples/c_server DESTINATION ${data_folder}/examples COMPONENT cli)
endif()

# The program writes its own completion scripts and schema, so it has to run here.
function(tarn_install_completion shell path)
    set(script ${PROJECT_BINARY_DIR}/package/completion.${shell})
    add_custom_command(OUTPUT ${script} COMMAND tarn completion ${shell} > ${script} DEPENDS tarn)
    add_custom_target(tarn_${shell}_completion ALL DEPENDS ${script})
    add_dependencies(tarn_installable tarn_${shell}_completion)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET path FILENAME name)
    install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name} COMPONENT cli)
endfunction()

if("cli" IN_LIST tarn_chosen AND NOT CMAKE_CROSSCOMPILING)
    tarn_install_completion(bash bash-completion/completions/tarn)
    tarn_install_completion(zsh zsh/vendor-completions/_tarn)
    tarn_install_completion(fish fish/vendor_completions.d/tarn.fish)

    set(schema ${PROJECT_BINARY_DIR}/package/scene.schema.json)
    add_custom_command(OUTPUT ${schema} COMMAND tarn schema > ${schema} DEPENDS tarn)
    add_custom_target(tarn_scene_schema ALL DEPENDS ${schema})
    add_dependencies(tarn_installable tarn_scene_schema)
    install(FILES ${schema} DESTINATION ${data_folder} COMPONENT cli)
endif()

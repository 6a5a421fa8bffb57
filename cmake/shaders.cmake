find_program(TARN_GLSLANG NAMES glslangValidator glslang REQUIRED)
find_program(TARN_SPIRV_VAL spirv-val REQUIRED)
set(tarn_shader_includes ${tarn_source_roots} ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_SOURCE_DIR}/src/minecraft/environment/glsl)
list(TRANSFORM tarn_shader_includes PREPEND -I)

# Compiles and validates shaders. "a/b.frag" becomes the array `b_frag` in the header "spirv/b.frag.h".
function(tarn_shaders target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated/spirv)
    file(MAKE_DIRECTORY ${folder})
    set(flags --quiet --target-env vulkan1.2 ${tarn_shader_includes})
    foreach(shader ${ARGN})
        get_filename_component(name ${shader} NAME)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        set(source ${CMAKE_CURRENT_SOURCE_DIR}/${shader})
        add_custom_command(
            OUTPUT ${folder}/${name}.h
            BYPRODUCTS ${folder}/${name}.spv
            COMMAND ${TARN_GLSLANG} ${flags} -o ${folder}/${name}.spv ${source}
            COMMAND ${TARN_SPIRV_VAL} --target-env vulkan1.2 ${folder}/${name}.spv
            COMMAND ${TARN_GLSLANG} ${flags} --vn ${symbol} --depfile ${folder}/${name}.d
                    -o ${folder}/${name}.h ${source}
            DEPENDS ${source}
            DEPFILE ${folder}/${name}.d
            COMMENT "Compiling shader ${name}")
        target_sources(${target} PRIVATE ${folder}/${name}.h)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# The renderer's shaders: as SPIR-V in the library, and as files for other executors.
find_program(TARN_SPIRV_OPT spirv-opt REQUIRED)
set(tarn_SHADER_DIR ${PROJECT_BINARY_DIR}/shaders CACHE INTERNAL "Where the plan's shaders are, in a folder for each language")

# The compiler numbers the bindings. A vertex shader's start at 32, clear of the fragment shader's. Vulkan 1.1's
# SPIR-V is the newest that translators to WGSL take.
set(tarn_plan_shader_flags --quiet --target-env vulkan1.1 --auto-map-bindings ${tarn_shader_includes})
foreach(kind UBO ssbo texture image sampler)
    list(APPEND tarn_plan_shader_flags --shift-${kind}-binding vert 32)
endforeach()

# "a/b.frag" becomes `shaders::b_frag` in "render_shaders.hpp", and one of plan::shaders().
function(tarn_plan_shaders target)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
    file(MAKE_DIRECTORY ${generated} ${tarn_SHADER_DIR}/spirv)
    foreach(source ${ARGN})
        get_filename_component(name ${source} NAME)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        set(spirv ${tarn_SHADER_DIR}/spirv/${name}.spv)
        add_custom_command(
            OUTPUT ${generated}/${name}.spv ${generated}/${name}.inc ${spirv}
            COMMAND ${TARN_GLSLANG} ${tarn_plan_shader_flags} --depfile ${generated}/${name}.d -o ${generated}/${name}.spv ${source}
            COMMAND ${TARN_SPIRV_OPT} --target-env=vulkan1.1 --eliminate-dead-variables ${generated}/${name}.spv -o ${spirv}
            COMMAND ${CMAKE_COMMAND} -DINPUT=${spirv} -DOUTPUT=${generated}/${name}.inc -P ${PROJECT_SOURCE_DIR}/cmake/words.cmake
            DEPENDS ${source}
            DEPFILE ${generated}/${name}.d
            COMMENT "Compiling shader ${name}" VERBATIM)
        target_sources(${target} PRIVATE ${generated}/${name}.inc)
        string(APPEND declarations "extern const plan::Shader ${symbol};\n")
        string(APPEND definitions "constexpr std::uint32_t ${symbol}_words[]{\n#include \"${name}.inc\"\n};\n"
            "constexpr plan::Shader ${symbol}{\"${name}\", ${symbol}_words};\n")
        string(APPEND all "${symbol}, ")
    endforeach()
    file(CONFIGURE OUTPUT ${generated}/render_shaders.hpp @ONLY CONTENT [[
#pragma once
#include <tarn/plan.hpp>
namespace tarn::render::shaders {
@declarations@}
]])
    file(CONFIGURE OUTPUT ${generated}/render_shaders.cpp @ONLY CONTENT [[
#include "render_shaders.hpp"
namespace tarn::render::shaders {
@definitions@constexpr plan::Shader all[]{@all@};
}
std::span<const tarn::plan::Shader> tarn::plan::shaders() {
    return render::shaders::all;
}
]])
    target_sources(${target} PRIVATE ${generated}/render_shaders.cpp)
    target_include_directories(${target} SYSTEM PRIVATE ${generated})
endfunction()

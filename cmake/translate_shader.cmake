# Translates the shader SPIRV into the files HLSL and MSL with SPIRV_CROSS, and gives them the bindings that
# docs/plan.md states. Its command line cannot place push constants or renumber Metal's bindings, so the text is edited.
cmake_minimum_required(VERSION 3.22)

set(hlsl_parameters "register(b0, space2)") # space 1 is the host's
set(msl_parameters 30)                      # the last buffer that Metal has
set(first_vertex_binding 32)

# In Direct3D and Metal, clip y = +1 is the first row.
function(translate out)
    execute_process(COMMAND ${SPIRV_CROSS} ${SPIRV} --flip-vert-y --remove-unused-variables ${ARGN}
        OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

translate(hlsl --hlsl --shader-model 51)
translate(msl --msl --msl-version 20100 --msl-decoration-binding)

# Metal numbers each stage's bindings apart.
string(REGEX MATCHALL "\\[\\[(buffer|texture|sampler)\\([0-9]+\\)\\]\\]" attributes "${msl}")
foreach(attribute ${attributes})
    string(REGEX MATCH "([a-z]+)\\(([0-9]+)" found "${attribute}")
    math(EXPR index "${CMAKE_MATCH_2} % ${first_vertex_binding}")
    string(REPLACE "${attribute}" "[[${CMAKE_MATCH_1}(${index})]]" msl "${msl}")
endforeach()

# The push constants are the one block without a register.
if(hlsl MATCHES "\ncbuffer ([A-Za-z0-9_]+)\n")
    set(block ${CMAKE_MATCH_1})
    string(REPLACE "\ncbuffer ${block}\n" "\ncbuffer ${block} : ${hlsl_parameters}\n" hlsl "${hlsl}")
    string(REGEX REPLACE "(constant ${block}& [A-Za-z0-9_]+ \\[\\[buffer\\()[0-9]+" "\\1${msl_parameters}" msl "${msl}")
endif()

file(WRITE ${HLSL} "${hlsl}")
file(WRITE ${MSL} "${msl}")

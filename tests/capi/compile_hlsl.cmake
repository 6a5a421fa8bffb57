# Compiles each file of FOLDER with GLSLANG's HLSL front end, for frames with none of the features.
file(GLOB files ${FOLDER}/*.hlsl)
if(NOT files)
    message(FATAL_ERROR "There is no HLSL in ${FOLDER}; the tests need spirv-cross")
endif()
foreach(file ${files})
    string(REGEX MATCH "([a-z]+)\\.hlsl$" ending ${file})
    execute_process(COMMAND ${GLSLANG} -D -V --quiet -S ${CMAKE_MATCH_1} -e main -DSPIRV_CROSS_CONSTANT_ID_0=0u
        -o from_hlsl.spv ${file} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# Makes waves.hlsl and waves.gdshaderinc from the wave function's GLSL. It knows that subset: scalars, vectors,
# structs of them, and constants.

set(tarn_waves_folder ${PROJECT_SOURCE_DIR}/src/world/waves)

function(tarn_read_wave_source out file)
    file(READ ${tarn_waves_folder}/${file} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tarn_waves_folder}/${file})
    string(REGEX REPLACE "^(//[^\n]*\n)+" "" text "${text}") # its heading is for readers of the source
    string(REGEX REPLACE "\n(//[^\n]*\n)?#ifndef TARN_OWN_WAVE_LOOP|\n#endif" "" text "${text}")
    string(STRIP "${text}" text)
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Gives the text of a struct's definition, and a list of its members as "TYPE NAME".
function(tarn_find_struct definition members struct code)
    string(REGEX MATCH "struct ${struct} {([^}]*)};" found "${code}")
    set(${definition} "${found}" PARENT_SCOPE)
    string(REGEX REPLACE "//[^\n]*" "" body "${CMAKE_MATCH_1}")
    string(REGEX MATCHALL "[A-Za-z0-9]+ [a-z_]+" body "${body}")
    set(${members} "${body}" PARENT_SCOPE)
endfunction()

# Gives the call that makes a struct of floats from the constants, and how many vectors it takes.
function(tarn_unpacking call vectors struct code first)
    tarn_find_struct(definition members ${struct} "${code}")
    list(LENGTH members floats)
    math(EXPR count "${floats} / 4")
    math(EXPR last "${count} - 1")
    set(lines "")
    foreach(index RANGE ${last})
        set(parts x y z w)
        list(TRANSFORM parts PREPEND "tarn_wave_constants[${first} + ${index}].")
        list(JOIN parts ", " line)
        list(APPEND lines "${line}")
    endforeach()
    list(JOIN lines ",\n        " lines)
    set(${call} "${struct}(\n        ${lines})" PARENT_SCOPE)
    set(${vectors} ${count} PARENT_SCOPE)
endfunction()

# All of the function as plain GLSL. Neither Unity nor Godot takes a struct as a uniform, so the table is read from
# an array of vectors with the same bytes. Godot has no global variables, so the samples' spacing goes with the place.
function(tarn_assemble_waves code_out)
    foreach(part wave_table waves surf waves_above heave)
        tarn_read_wave_source(${part} ${part}.glsl)
    endforeach()
    tarn_read_wave_source(surface engines/surface.glsl.in)

    string(REGEX REPLACE "\n *Wave waves\\[wave_count\\];" "" wave_table "${wave_table}")
    string(REGEX MATCH "const int wave_count = ([0-9]+)" wave_count "${wave_table}")
    set(wave_count ${CMAKE_MATCH_1})
    tarn_unpacking(wave wave_vectors Wave "${wave_table}" first)
    math(EXPR after_waves "${wave_count} * ${wave_vectors}")
    tarn_unpacking(rest rest_vectors WaveTable "${wave_table}" ${after_waves})
    string(CONCAT table_readers
        "Wave read_wave(int index) {\n    int first = ${wave_vectors} * index;\n    return ${wave};\n}\n\n"
        "WaveTable read_table() {\n    return ${rest};\n}")

    string(CONFIGURE "${surface}" code @ONLY)
    string(REGEX REPLACE "table\\.waves\\[([a-z_]+)\\]" "read_wave(\\1)" code "${code}")
    string(REGEX REPLACE "([^a-z_])table\\.([a-z])" "\\1read_table().\\2" code "${code}")
    string(REGEX REPLACE "(struct WavePlace {[^}]*)" "\\1    real spacing_m;\n" code "${code}")
    string(REPLACE "share_resolved(wave)" "share_resolved(wave, sea.place.spacing_m)" code "${code}")
    string(REGEX REPLACE "(\n *|\\(|, )real " "\\1float " code "${code}")
    set(${code_out} "${code}" PARENT_SCOPE)
endfunction()

# Keeps every name apart from the engine's and the user's. Structs, functions and constants get Tarn's prefix.
# Variables get a closing underscore, since in Godot none may share a name with a uniform. Members stay as they are.
function(tarn_mark_names out code)
    string(REGEX MATCHALL "\nstruct [A-Za-z]+|\nconst [a-z]+ [a-z_]+|\n[A-Za-z0-9]+ [a-z_]+\\(" globals "\n${code}")
    list(TRANSFORM globals REPLACE "^.* " "")
    list(FILTER globals EXCLUDE REGEX "^[Tt]arn")
    foreach(name ${globals})
        if(name MATCHES "^[A-Z]")
            set(marked_${name} Tarn${name})
            set("marked_${name}(" "Tarn${name}(")
        else()
            set("marked_${name}" "tarn_${name}")
        endif()
    endforeach()

    # CMake's lists give these three a meaning.
    string(REPLACE ";" "@0" code "${code}")
    string(REPLACE "[" "@1" code "${code}")
    string(REPLACE "]" "@2" code "${code}")
    string(REGEX MATCHALL "//[^\n]*|[.0-9][A-Za-z0-9_]*|[A-Za-z][A-Za-z0-9_]*\\(?|@.|[^A-Za-z0-9./@}]+|." tokens "${code}")
    set(code "")
    set(keyword "^(bool|const|do|else|float|for|if|int|return|struct|vec[234]|while|tarn_.*)$")
    set(in_struct FALSE)
    foreach(token IN LISTS tokens)
        if(token MATCHES "^(struct|})$")
            string(COMPARE EQUAL "${token}" struct in_struct)
        elseif(token MATCHES "^[A-Za-z]" AND DEFINED "marked_${token}")
            set(token "${marked_${token}}")
        elseif(NOT in_struct AND token MATCHES "^[a-z][a-z0-9_]*$" AND NOT token MATCHES "${keyword}")
            string(APPEND token _)
        endif()
        string(APPEND code "${token}")
    endforeach()
    string(REPLACE "@0" ";" code "${code}")
    string(REPLACE "@1" "[" code "${code}")
    string(REPLACE "@2" "]" code "${code}")
    set(${out} "${code}" PARENT_SCOPE)
endfunction()

# Every struct gets a function in place of GLSL's constructor.
function(tarn_hlsl_from_glsl out code)
    string(REGEX REPLACE "(^|\n)const " "\\1static const " code "${code}")
    string(REGEX REPLACE "([ (\n])vec([234])" "\\1float\\2" code "${code}")
    string(REGEX REPLACE "Tarn([A-Za-z]+)\\(" "tarn_make_\\1(" code "${code}")
    string(REGEX MATCHALL "\nstruct Tarn[A-Za-z]+" structs "${code}")
    list(TRANSFORM structs REPLACE "\nstruct Tarn" "")
    foreach(struct ${structs})
        tarn_find_struct(definition members Tarn${struct} "${code}")
        list(TRANSFORM members APPEND _)
        list(JOIN members ", " parameters)
        list(TRANSFORM members REPLACE "^.* " "")
        list(JOIN members ", " values)
        string(REPLACE "${definition}" "${definition}\n\nTarn${struct} tarn_make_${struct}(${parameters}) {
    Tarn${struct} made_ = {${values}};\n    return made_;\n}" code "${code}")
    endforeach()
    set(${out} "${code}" PARENT_SCOPE)
endfunction()

function(tarn_write_engine_waves hlsl_file godot_file)
    set(vector_count 197) # all of tarn::WaveConstants, which has room to spare
    tarn_assemble_waves(code)
    tarn_mark_names(code "${code}")
    configure_file(${tarn_waves_folder}/engines/waves.gdshaderinc.in ${godot_file} @ONLY)
    tarn_hlsl_from_glsl(code "${code}")
    configure_file(${tarn_waves_folder}/engines/waves.hlsl.in ${hlsl_file} @ONLY)
endfunction()

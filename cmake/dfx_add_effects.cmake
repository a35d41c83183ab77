# dfx_add_effects(<target> SOURCES <file or folder>... [OUTPUT_DIRECTORY <folder>] [STRIP] [PORTABLE])
# dfx_add_effects(<target> SOURCES <file or folder>... PACK <file>)
#
# Adds a target that builds a game's effects; docs/installing.md describes it. It runs on every build, because only dfx
# knows which modules, parents and textures an effect reaches. Files whose bytes would not change are left alone.
function(dfx_add_effects target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STRIP;PORTABLE" "OUTPUT_DIRECTORY;PACK" SOURCES)
    if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT arg_SOURCES
            OR (arg_PACK AND (arg_OUTPUT_DIRECTORY OR arg_PORTABLE)))
        message(FATAL_ERROR "dfx_add_effects takes a new target's name, SOURCES, and then either "
            "[OUTPUT_DIRECTORY <folder>] [STRIP] [PORTABLE] or PACK <file>.")
    endif()

    if(TARGET dfx::dfx AND NOT DFX_EXECUTABLE AND NOT CMAKE_CROSSCOMPILING)
        set(program dfx::dfx)
    else()
        find_program(DFX_EXECUTABLE dfx DOC "The dfx program that builds effects")
        if(NOT DFX_EXECUTABLE)
            message(FATAL_ERROR "dfx_add_effects needs the dfx program. Install it, or name it with "
                "-DDFX_EXECUTABLE=<file>, or build it as part of this project with -DDFX_RUNTIME_ONLY=OFF.")
        endif()
        set(program ${DFX_EXECUTABLE})
    endif()

    set(sources)
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        list(APPEND sources ${source})
    endforeach()
    # dfx takes a working folder that holds the sources for their project, and would search the build tree for modules.
    set(work ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir)
    file(MAKE_DIRECTORY ${work})

    if(arg_PACK)
        cmake_path(ABSOLUTE_PATH arg_PACK BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE bundle)
        set(commands COMMAND ${program} pack ${sources} --out pack.dfxb
            COMMAND ${CMAKE_COMMAND} -E copy_if_different pack.dfxb ${bundle})
    else()
        if(NOT arg_OUTPUT_DIRECTORY)
            set(arg_OUTPUT_DIRECTORY dfx-out)
        endif()
        cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE out)
        set(bundle ${out}/${target}.dfxb)
        set(commands COMMAND ${program} build --incremental ${sources} --out ${out} --bundle ${target}
            $<$<BOOL:${arg_STRIP}>:--strip> $<$<BOOL:${arg_PORTABLE}>:--portable>)
    endif()
    add_custom_target(${target} ALL ${commands} BYPRODUCTS ${bundle} WORKING_DIRECTORY ${work}
        COMMENT "Building the effects of ${target}" COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

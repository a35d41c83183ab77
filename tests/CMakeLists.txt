find_package(GTest CONFIG REQUIRED)

# dfx_test(<name> <folder>... LINKS <target>...): one test program for the sources in those folders.
function(dfx_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
    add_executable(${name})
    dfx_sources(${name} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE dfx_options GTest::gtest_main ${arg_LINKS})
    # Optimising test bodies takes longer than running them.
    target_compile_options(${name} PRIVATE -O0)
    target_compile_definitions(${name} PRIVATE DFX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

# dfx_script_test(<name> <program> <argument>...): skipped where the program is missing. `./dev test` installs it.
function(dfx_script_test name)
    add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND sh -c "command -v \"$0\" || exit 77; exec \"$0\" \"$@\"" ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT DFX=${PROJECT_BINARY_DIR}/dfx SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

dfx_library(dfx_test_support support LINKS dfx_build)
target_compile_definitions(dfx_test_support PRIVATE DFX_BINARY_DIR="${PROJECT_BINARY_DIR}"
    DFX_SANITIZED=$<BOOL:${DFX_SANITIZED}>)

dfx_test(vm_test backend/runtime LINKS dfx_codegen dfx_runtime)
dfx_test(life_cycle_test backend/life_cycle backend/global_heap LINKS dfx_test_support dfx_runtime)
dfx_test(api_test backend/api backend/global_heap LINKS dfx_test_support dfx_static)
if(CMAKE_BUILD_TYPE STREQUAL Thread)
    # This sanitizer insists on its own operator new, so under it they count nothing.
    set_property(TARGET life_cycle_test api_test APPEND PROPERTY LINK_OPTIONS LINKER:--allow-multiple-definition)
endif()
add_subdirectory(embedding)
dfx_test(reload_test backend/reload LINKS dfx_test_support dfx_static dfx_runtime)
dfx_library(dfx_library_rows library/rows LINKS dfx_fmt)
dfx_test(library_test library LINKS dfx_library_rows dfx_test_support dfx_runtime)
add_test(NAME module_pages COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/library/check_pages.sh $<TARGET_FILE:dfx> ${PROJECT_SOURCE_DIR}/docs/modules)
dfx_test(sim_test cli/sim LINKS nlohmann_json::nlohmann_json)
target_compile_definitions(sim_test PRIVATE DFX_PROGRAM="$<TARGET_FILE:dfx>")
add_dependencies(sim_test dfx)
dfx_test(compiler_test compiler LINKS dfx_test_support dfx_runtime)
dfx_test(build_test backend/build LINKS dfx_test_support)
dfx_test(commands_test cli/commands LINKS dfx_test_support nlohmann_json::nlohmann_json)
add_dependencies(commands_test dfx)

dfx_test(harness_test equivalence LINKS dfx_equivalence dfx_test_support)
add_dependencies(harness_test dfx)
add_test(NAME equivalence_tables COMMAND dfx test coverage ${PROJECT_SOURCE_DIR}/fixtures/equivalence --quiet)
add_test(NAME equivalence_random
    COMMAND dfx test coverage ${PROJECT_SOURCE_DIR}/fixtures/equivalence --quiet --random 2000 --seed 1)
dfx_test(tools_test tools LINKS dfx_test_support dfx_synthetic)
dfx_test(faults_test faults LINKS dfx_test_support dfx_synthetic dfx_runtime)
dfx_test(input_test input LINKS dfx_test_support)
foreach(name tools_test faults_test input_test)
    add_dependencies(${name} dfx)
endforeach()
add_subdirectory(fuzz)
dfx_test(watch_test backend/watch LINKS dfx_test_support dfx_watch nlohmann_json::nlohmann_json)
add_dependencies(watch_test dfx)
add_subdirectory(lsp)
add_subdirectory(preview)
add_subdirectory(gpu)
add_subdirectory(docs)
add_subdirectory(install)

dfx_test(raster_test backend/raster cli/render LINKS dfx_raster dfx_test_support nlohmann_json::nlohmann_json)
add_dependencies(raster_test dfx)
dfx_test(live_test backend/live LINKS dfx_test_support dfx_live)
add_dependencies(live_test dfx)

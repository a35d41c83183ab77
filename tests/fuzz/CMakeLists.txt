dfx_library(dfx_fuzz_targets targets LINKS dfx_test_support dfx_runtime)
target_compile_definitions(dfx_fuzz_targets PRIVATE DFX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

dfx_test(fuzz_test . LINKS dfx_fuzz_targets)

# Only Clang has libFuzzer. Other builds compile the driver all the same, so that it cannot rot.
dfx_library(dfx_fuzz_driver driver LINKS dfx_fuzz_targets)
if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
    add_executable(fuzz $<TARGET_OBJECTS:dfx_fuzz_driver>)
    # Under a sanitizer Highway checks its arguments, and reports through its library.
    target_link_libraries(fuzz PRIVATE dfx_fuzz_targets hwy)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz PROPERTIES LINKER_LANGUAGE CXX)
endif()

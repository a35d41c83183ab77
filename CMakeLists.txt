cmake_minimum_required(VERSION 3.25)
project(dfx VERSION 0.1.0 DESCRIPTION "Incremental compiler and runtime for particle effects" LANGUAGES C CXX)

# A game that adds this folder should not have to install the compiler's libraries, nor wait for it to build.
string(COMPARE NOTEQUAL "${PROJECT_IS_TOP_LEVEL}" ON is_subproject)
option(DFX_RUNTIME_ONLY "Build libdfx alone, without the compiler, the dfx program and libdfx_live" ${is_subproject})
option(DFX_GPU "Build libdfx_gpu, if Vulkan and glslang are installed" ${PROJECT_IS_TOP_LEVEL})
option(DFX_INSTALL "Add dfx's files to the installation" ${PROJECT_IS_TOP_LEVEL})
option(DFX_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(DFX_BUILD_EXAMPLES "Build the example game, if SDL2 and OpenGL are installed" ${PROJECT_IS_TOP_LEVEL})
option(DFX_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/products.cmake)
include(cmake/dfx_add_effects.cmake)

add_subdirectory(backend)

if(NOT DFX_RUNTIME_ONLY)
    add_subdirectory(compiler)
    add_subdirectory(digest)
    add_subdirectory(cli)
    add_executable(dfx::dfx ALIAS dfx)
    dfx_whole_archive(dfx_live_static OF dfx_live)
    dfx_product(dfx_live_static AS live FILE dfx_live HEADER backend/live/include/dfx_live.h
        SUMMARY "The dfx runtime with the compiler and live reload, for development builds")

    if(DFX_BUILD_EXAMPLES)
        add_subdirectory(examples/game)
    endif()
    if(DFX_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
        add_subdirectory(bench)
    endif()
endif()

if(DFX_INSTALL)
    include(cmake/install.cmake)
    if(PROJECT_IS_TOP_LEVEL)
        include(cmake/package.cmake)
    endif()
endif()

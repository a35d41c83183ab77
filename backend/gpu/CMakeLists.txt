# The executor, which knows no graphics API and is part of libdfx.
dfx_library(dfx_executor . LINKS dfx_runtime)
target_include_directories(dfx_executor PUBLIC ../runtime/include)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader IN LISTS shaders)
    cmake_path(GET shader STEM name)
    file(READ ${shader} text)
    string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/backend/gpu/shaders.inc CONTENT "@entries@" @ONLY)

if(NOT DFX_GPU)
    return()
endif()
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(Vulkan 1.2 QUIET)
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(SPIRV-Tools-link CONFIG QUIET)
find_package(glslang CONFIG QUIET)
if(NOT Vulkan_FOUND OR NOT TARGET glslang::glslang-default-resource-limits)
    message(STATUS "libdfx_gpu is left out: it needs the development files of Vulkan and of glslang 12 or later")
    return()
endif()

add_library(dfx_gpu SHARED)
dfx_sources(dfx_gpu vulkan)
target_include_directories(dfx_gpu PRIVATE vulkan/include ../runtime/include)
target_link_libraries(dfx_gpu PRIVATE dfx_options Vulkan::Vulkan glslang::SPIRV glslang::glslang-default-resource-limits)
if(CMAKE_BUILD_TYPE STREQUAL Address)
    # glslang is built without the type information that this check reads.
    target_compile_options(dfx_gpu PUBLIC -fno-sanitize=vptr)
endif()
# A game may have a glslang of its own.
target_link_options(dfx_gpu PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/backend/runtime/api/exports.map,--gc-sections,--as-needed)
dfx_product(dfx_gpu AS gpu FILE dfx_gpu HEADER vulkan/include/dfx_gpu.h OPTIONAL
    SUMMARY "A Vulkan device for the dfx runtime's GPU emitters")

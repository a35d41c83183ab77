# What find_package(dfx) reads.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

# Found through /lib, which is a link to /usr/lib, the targets would look for their headers in /include.
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/dfx-targets.cmake dfx_targets_file)
include(${dfx_targets_file})
unset(dfx_targets_file)
include(${CMAKE_CURRENT_LIST_DIR}/dfx_add_effects.cmake)

find_package(SDL2 CONFIG QUIET)
set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL QUIET)
if(NOT SDL2_FOUND OR NOT TARGET OpenGL::GL)
    message(STATUS "The example game is left out: it needs SDL2 and OpenGL")
    return()
endif()

set(gallery ${PROJECT_SOURCE_DIR}/fixtures/effects)
set(asset_folder ${CMAKE_CURRENT_BINARY_DIR}/effects)
dfx_add_effects(game_effects STRIP OUTPUT_DIRECTORY ${asset_folder}
    SOURCES ${gallery}/campfire.dfs ${gallery}/explosion.dfs ${gallery}/trail.dfs)

add_library(game_common OBJECT props.c renderer.c stb.c)
target_compile_definitions(game_common PUBLIC ASSET_FOLDER="${asset_folder}" PROP_FOLDER="${gallery}")
target_link_libraries(game_common PUBLIC dfx_c_options dfx::runtime_static SDL2::SDL2 OpenGL::GL m)

add_executable(game main.c)
target_link_libraries(game PRIVATE game_common)
add_dependencies(game game_effects)

add_executable(game_live main.c)
target_compile_definitions(game_live PRIVATE LIVE_RELOAD)
target_link_libraries(game_live PRIVATE dfx::live game_common)
add_dependencies(game_live game_effects)

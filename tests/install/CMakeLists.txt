# A sanitized library cannot be linked by a game that is not.
if(NOT DFX_INSTALL OR DFX_SANITIZED)
    return()
endif()

dfx_script_test(install node install.test.js)
dfx_script_test(install_fetch_content node fetch_content.test.js)
set_property(TEST install install_fetch_content APPEND PROPERTY ENVIRONMENT
    CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
# It compiles the runtime, so it starts first.
set_tests_properties(install_fetch_content PROPERTIES COST 100 TIMEOUT 900)

get_property(products GLOBAL PROPERTY DFX_PRODUCTS)
list(TRANSFORM products REPLACE ".+" "$<TARGET_PROPERTY:\\0,PUBLIC_HEADER>" OUTPUT_VARIABLE headers)
# The manual has examples of this one even where its library is left out.
list(APPEND headers ${PROJECT_SOURCE_DIR}/backend/gpu/vulkan/include/dfx_gpu.h)
dfx_script_test(manual node manual.test.js ${headers})
set_property(TEST manual APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})

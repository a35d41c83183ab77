# What `cmake --install` writes. No installed file holds the prefix, so the whole tree may be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

get_property(products GLOBAL PROPERTY DFX_PRODUCTS)
install(TARGETS ${products} EXPORT dfx INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET dfx)
    add_dependencies(dfx_products dfx)
    install(TARGETS dfx EXPORT dfx)
    install(FILES README.md CHANGELOG.md TYPE DOC)
    install(DIRECTORY docs TYPE DOC PATTERN *.sh EXCLUDE)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dfx)
# Before 1.0, a minor version may change the API and the asset format.
write_basic_package_version_file(dfx-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT dfx NAMESPACE dfx:: FILE dfx-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/dfx-config.cmake cmake/dfx_add_effects.cmake ${PROJECT_BINARY_DIR}/dfx-config-version.cmake
    DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM dfx_cxx_libraries PREPEND -l OUTPUT_VARIABLE cxx_flags)
list(JOIN cxx_flags " " cxx_flags)
foreach(product IN LISTS products)
    foreach(property TYPE OUTPUT_NAME DFX_SUMMARY DFX_PKG_CONFIG)
        get_target_property(product_${property} ${product} ${property})
    endforeach()
    if(product_TYPE STREQUAL STATIC_LIBRARY)
        # By its file name, because -ldfx would choose the shared library.
        set(link_flags "-l:lib${product_OUTPUT_NAME}.a ${cxx_flags} -pthread")
    else()
        set(link_flags -l${product_OUTPUT_NAME})
    endif()
    configure_file(cmake/dfx.pc.in pkgconfig/${product_DFX_PKG_CONFIG}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${product_DFX_PKG_CONFIG}.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

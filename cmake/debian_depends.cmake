# Run by CPack. The .deb depends on what the `required` files load, and recommends what only the `optional` ones do.
# CPack's own use of dpkg-shlibdeps cannot tell them apart.
if(NOT CPACK_GENERATOR STREQUAL DEB)
    return()
endif()

# dpkg-shlibdeps runs only in a source package. Of dfx's own libraries it can know nothing.
file(TOUCH ${build_folder}/debian/control)
execute_process(COMMAND dpkg-shlibdeps -O --ignore-missing-info --warnings=0 -l${build_folder} -xdfx
        -dDepends ${required} -dRecommends ${optional}
    WORKING_DIRECTORY ${build_folder} OUTPUT_VARIABLE fields COMMAND_ERROR_IS_FATAL ANY)
foreach(field Depends Recommends)
    if(fields MATCHES "shlibs:${field}=([^\n]+)")
        string(TOUPPER CPACK_DEBIAN_PACKAGE_${field} variable)
        string(JOIN ", " ${variable} ${CMAKE_MATCH_1} ${${variable}})
    endif()
endforeach()

# Writes OUTPUT, which defines dfx::generator_version() as a hash of the files listed in LIST. Run with cmake -P.
file(STRINGS ${LIST} files ENCODING UTF-8)
foreach(file IN LISTS files)
    file(SHA1 ${file} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA1 version "${hashes}")
file(WRITE ${OUTPUT} "#include \"backend/build/generator.h\"\n\n"
    "std::string_view dfx::generator_version() {\n    return \"${version}\";\n}\n")

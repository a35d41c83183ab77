dfx_library(dfx_digest . LINKS dfx_compiler)
dfx_schema(dfx_digest digest.fbs)

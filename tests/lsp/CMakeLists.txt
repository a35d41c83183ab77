dfx_script_test(lsp_protocol node protocol.test.js)
dfx_script_test(lsp_features node features.test.js)
dfx_script_test(lsp_neovim nvim --headless --clean -c "luafile neovim.lua" -c cquit)
dfx_script_test(vscode_extension node extension.test.js)

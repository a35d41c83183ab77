-- Drives dfx from Neovim's own client: nvim --headless --clean -c 'luafile neovim.lua', with DFX naming the program.
local root = vim.fn.tempname()
vim.fn.mkdir(root, 'p')
vim.env.XDG_CACHE_HOME = root .. '/.cache'
vim.o.swapfile = false

local function expect(what, actual, wanted)
    assert(vim.deep_equal(actual, wanted), ('%s: %s, not %s'):format(what, vim.inspect(actual), vim.inspect(wanted)))
end

local function eventually(what, get, wanted)
    vim.wait(30000, function() return vim.deep_equal(get(), wanted) end, 5)
    expect(what, get(), wanted)
end

--- The text under each of a buffer's diagnostics.
local function marked(buffer)
    return function()
        return vim.tbl_map(function(found)
            local line = vim.api.nvim_buf_get_lines(buffer, found.lnum, found.lnum + 1, false)[1] or ''
            return line:sub(found.col + 1, found.end_col)
        end, vim.diagnostic.get(buffer))
    end
end

local function keys(text)
    vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(text, true, false, true), 'xt', false)
end

local function play(encoding)
    local folder = root .. '/火 ' .. encoding
    local function write(name, lines)
        vim.fn.writefile(vim.tbl_map(function(line) return line .. '\r' end, lines), folder .. '/' .. name)
    end
    vim.fn.mkdir(folder)
    write('dfx.json', { '{}' })
    write('cool.dfm', {
        'Module(Name="Cool") { Settings = { Usage = ParticleUpdate; }',
        '  Inputs = { float Loss = 0.5 [Description="每秒"]; } Body = { Particles.Mass -= Loss; } }',
    })
    write('sparks.dfs', {
        'System(Name="Sparks") { Properties = { float 速度 = 2; } Emitter Embers {'
            .. ' Settings = { AllocationMode = Fixed; PreAllocationCount = 99; }',
        '  EmitterUpdate = { EmitterState(); SpawnRate(SpawnRate = 5); }',
        '  ParticleSpawn = { V2/InitializeParticle(Lifetime = 1); }',
        '  ParticleUpdate = { ParticleState(); /Game/Cool(Loss = 1);',
        '    /* here */ GravityForce();',
        '    SolveForcesAndVelocity(); }',
        '  SpriteRenderer { } } }',
    })

    local capabilities = vim.lsp.protocol.make_client_capabilities()
    capabilities.general = { positionEncodings = { encoding } }
    local exit_code
    local id = vim.lsp.start_client({
        cmd = { vim.env.DFX, 'lsp' },
        root_dir = folder,
        capabilities = capabilities,
        offset_encoding = encoding,
        flags = { debounce_text_changes = 0 },
        on_exit = function(code) exit_code = code end,
    })
    local client = vim.lsp.get_client_by_id(id)
    local function open(name)
        vim.cmd('edit ' .. vim.fn.fnameescape(folder .. '/' .. name))
        vim.lsp.buf_attach_client(0, id)
        return vim.api.nvim_get_current_buf()
    end
    local function ask(method, params)
        params = params or vim.lsp.util.make_position_params(0, encoding)
        return client.request_sync('textDocument/' .. method, params, 30000, vim.api.nvim_get_current_buf()).result
    end
    local sparks = open('sparks.dfs')
    eventually('started', function() return client.initialized end, true)
    expect('line ends', vim.bo.fileformat, 'dos')

    keys('/here<CR>cw火花🔥é🔥<Esc>F🔥x/vity<CR>x')
    eventually('a misspelt module', marked(sparks), { 'GraityForce' })
    local params = vim.lsp.util.make_range_params(0, encoding)
    params.context = { diagnostics = {} }
    vim.lsp.util.apply_workspace_edit(ask('codeAction', params)[1].edit, encoding)
    expect('the fix', vim.fn.getline(5), '    /* 火花é🔥 */ GravityForce();')
    eventually('after the fix', marked(sparks), {})

    keys('5GA Drag(Drag = User.);<Esc>h')
    local offered = ask('completion')
    expect('offered', #offered, 1)
    vim.lsp.util.apply_text_edits({ offered[1].textEdit }, sparks, encoding)
    expect('the completion', vim.fn.getline(5), '    /* 火花é🔥 */ GravityForce(); Drag(Drag = User.速度);')
    eventually('after the completion', marked(sparks), {})

    keys('gg/Loss<CR>')
    expect('hover', ask('hover').contents.value, '```dfx\nfloat Loss = 0.5\n```\n\n每秒')
    keys('/Gravity<CR>')
    vim.lsp.util.jump_to_location(ask('definition'), encoding)
    expect('the stock module', { vim.fn.expand('%:t'), vim.fn.expand('<cword>') }, { 'GravityForce.dfm', 'Module' })

    local cool = open('cool.dfm')
    vim.cmd('%s/Loss/Drop/g')
    eventually('a dependant of an unsaved module', marked(sparks), { 'Loss' })
    vim.cmd('%s/-= Drop/-= Nothing/ | write')
    eventually('a broken module', marked(cool), { 'Nothing' })
    vim.cmd('bwipeout')
    vim.fn.delete(folder .. '/cool.dfm')
    eventually('a dependant of a deleted module', marked(sparks), { '/Game/Cool' })
    eventually('all that is left', function() return #vim.diagnostic.get() end, 1)

    client.stop()
    eventually('the exit code', function() return exit_code end, 0)
    vim.cmd('%bwipeout!')
end

local passed, why = xpcall(function()
    play('utf-16')
    play('utf-8')
end, debug.traceback)
io.stderr:write('\n', passed and 'passed' or why, '\n')
vim.cmd(passed and 'qall!' or 'cquit')

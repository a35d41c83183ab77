// The VS Code extension, with stand-ins for VS Code and its language client, against the real dfx.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { test } = require('node:test');
const { frame, program, scratch, system, until } = require('./support');

const home = path.join(__dirname, '../../editors/vscode');
const manifest = require(path.join(home, 'package.json'));

/** Activates a fresh copy of the extension in a window that has `file` open. */
function activate(folder, { file = 'a.dfs', hasWorkspace = true, ...changed } = {}) {
  const settings = { path: program, ...changed };
  const document = { languageId: 'dfx', uri: { scheme: 'file', fsPath: folder.path(file) } };
  const window = { settings, document, status: { show() {} }, commands: {}, listeners: {}, opened: [], errors: [], clients: [], log: [] };
  const event = (name) => (listener) => (window.listeners[name] = listener);
  const modules = {
    vscode: {
      StatusBarAlignment: {},
      ThemeColor: class {},
      Uri: { parse: (text) => text },
      env: { openExternal: async (url) => window.opened.push(url) },
      commands: { registerCommand: (name, run) => (window.commands[name] = run) },
      window: {
        activeTextEditor: { document },
        createOutputChannel: () => ({ appendLine: (line) => window.log.push(line), show() {} }),
        createStatusBarItem: () => window.status,
        showErrorMessage: (text) => window.errors.push(text),
      },
      workspace: {
        textDocuments: [document],
        getConfiguration: () => ({ get: (key) => settings[key] ?? manifest.contributes.configuration.properties[`dfx.${key}`].default }),
        getWorkspaceFolder: () => (hasWorkspace ? { uri: { fsPath: folder.root } } : undefined),
        openTextDocument: async () => document,
        onDidOpenTextDocument: event('open'),
        onDidSaveTextDocument: event('save'),
        onDidChangeConfiguration: event('settings'),
      },
    },
    'vscode-languageclient/node': {
      LanguageClient: class {
        constructor(id, name, server) {
          window.clients.push(Object.assign(this, { server }));
        }
        async start() {
          const input = frame({ id: 1, method: 'initialize', params: { capabilities: {} } });
          const { error, stdout } = spawnSync(this.server.command, this.server.args, { input });
          if (error) throw error;
          this.running = stdout.includes('"serverInfo"');
        }
        isRunning = () => this.running;
        stop = async () => (this.running = false);
      },
    },
  };
  const load = Module._load;
  const main = require.resolve(path.join(home, manifest.main));
  Module._load = (name, ...rest) => modules[name] ?? load(name, ...rest);
  delete require.cache[main];
  const extension = require(main);
  Module._load = load;
  extension.activate({ subscriptions: [] });
  folder.beforeRemoval(extension.deactivate);
  window.shows = (pattern) => until(() => pattern.test(window.status.text), () => `${pattern}, not ${window.status.text}`);
  return window;
}

for (const hasWorkspace of [true, false]) {
  test(`each save shows in the status bar, ${hasWorkspace ? 'in a workspace' : 'for a lone file'}`, async (t) => {
    const folder = scratch(t, { 'a.dfs': system() });
    const window = activate(folder, { hasWorkspace });
    assert.deepEqual(Object.keys(window.commands), manifest.contributes.commands.map(({ command }) => command));
    assert.ok(window.clients[0].isRunning());
    await window.shows(/full, [\d.]+ ms/);
    assert.ok(fs.existsSync(folder.path('dfx-out/Game/Sparks.dfxa')));

    folder.put('a.dfs', system({ update: 'Dragg();' }));
    await window.shows(/1 failing/);
    assert.match(window.status.tooltip, /a\.dfs\(16,13\): there is no module 'Dragg'/);
    assert.ok(window.status.backgroundColor);

    folder.put('a.dfs', system({ update: 'Drag();' }));
    await window.shows(/incremental/);
    assert.match(window.status.tooltip, /Embers ParticleUpdate/);
    assert.equal(window.status.backgroundColor, undefined);
  });
}

test('a failing file stops counting when it is deleted', async (t) => {
  const folder = scratch(t, { 'a.dfs': system(), 'b.dfs': '?' });
  const window = activate(folder);
  await window.shows(/1 failing/);
  fs.rmSync(folder.path('b.dfs'));
  await window.shows(/check/);
});

test('Rebuild from Source saves, then builds in full', async (t) => {
  const folder = scratch(t, { '-a.dfs': '?' });
  const window = activate(folder, { file: '-a.dfs', buildOnSave: false });
  Object.assign(window.document, { isDirty: true, save: async () => (folder.put('-a.dfs', system()), true) });
  await window.commands['dfx.rebuild']();
  assert.match(window.status.tooltip, /full rebuild \(requested\)/);
});

test('a missing program is named, and mending the setting starts everything', async (t) => {
  const folder = scratch(t, { 'a.dfs': system() });
  const window = activate(folder, { path: folder.path('absent') });
  await window.shows(/cannot run/);
  assert.match(window.status.tooltip, /dfx\.path/);
  await window.commands['dfx.preview']();
  assert.deepEqual([window.opened, window.errors.length], [[], 1]);

  window.settings.path = program;
  window.listeners.settings({ affectsConfiguration: (section) => section === 'dfx' });
  await window.shows(/full/);
  assert.ok(window.clients[1].isRunning());
});

test('Preview opens the address that dfx announces, and keeps one server', async (t) => {
  const folder = scratch(t, { 'a.dfs': system() });
  const window = activate(folder, { buildOnSave: false });
  await Promise.all([window.commands['dfx.preview'](), window.commands['dfx.preview']()]);
  assert.match(window.opened[0] ?? window.log.join('\n'), /^http:\/\/(127\.0\.0\.1|localhost):\d+\//);
  assert.equal(window.opened[1], window.opened[0]);
});

'use strict';
const path = require('node:path');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { run } = require('./run');
const { BuildStatus } = require('./status');

const isSource = (document) => document.languageId === 'dfx' && document.uri.scheme === 'file';

/** Where dfx runs for a file: in its workspace folder and on that project, or else beside it and on it alone. */
function placeOf(uri) {
  const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  return folder ? { cwd: folder, paths: [] } : { cwd: path.dirname(uri.fsPath), paths: [uri.fsPath] };
}

/** The processes that belong to one state of the settings. */
class Tools {
  #watchers = new Map();
  #previews = new Map();
  #status = new BuildStatus();
  #isStopped = false;

  constructor(statusItem, log, serverLog) {
    const settings = vscode.workspace.getConfiguration('dfx');
    this.statusItem = statusItem;
    this.log = log;
    this.program = settings.get('path') || 'dfx';
    this.buildsOnSave = settings.get('buildOnSave');
    this.flags = settings.get('portable') ? ['--json', '--portable'] : ['--json'];
    this.client = new LanguageClient('dfx', 'dfx', { command: this.program, args: ['lsp'] }, {
      documentSelector: [{ language: 'dfx', scheme: 'file' }],
      initializationOptions: { portable: settings.get('portable') },
      outputChannel: serverLog,
    });
    this.started = this.client.start().catch((error) => this.#reportUnusable(error));
    this.#show(this.#status.describe());
  }

  async stop() {
    this.#isStopped = true;
    for (const job of [...this.#watchers.values(), ...this.#previews.values()]) job.stop();
    await this.started;
    if (this.client.isRunning()) await this.client.stop();
  }

  #show({ text, tooltip, isError }) {
    if (this.#isStopped) return;
    const backgroundColor = isError ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    Object.assign(this.statusItem, { text, tooltip, backgroundColor });
  }

  #reportUnusable(error) {
    const tooltip = `Cannot run '${this.program}'. Install dfx, or set dfx.path. (${error.message ?? error})`;
    this.log.appendLine(tooltip);
    this.#show({ text: '$(error) dfx: cannot run', tooltip, isError: true });
  }

  /** Its `ended` gives the exit code, or undefined if dfx could not be started. */
  #run(args, cwd, onObject) {
    const job = run(this.program, args, cwd, onObject, (line) => this.log.appendLine(line));
    job.ended = job.ended.catch((error) => this.#reportUnusable(error));
    return job;
  }

  #build(command, { cwd, paths }) {
    return this.#run([command, ...this.flags, ...paths], cwd, (report) => {
      this.#status.add(cwd, report);
      this.#show(this.#status.describe());
    });
  }

  /** Makes sure that saves of the document are built. A watcher that has ended is started again. */
  watch(document) {
    if (this.#isStopped || !this.buildsOnSave || !isSource(document)) return;
    const place = placeOf(document.uri);
    const key = place.paths[0] ?? place.cwd;
    // A stray module, such as the copy of a stock one, has no asset.
    if (this.#watchers.has(key) || (place.paths.length > 0 && !/\.dfs$/i.test(key))) return;
    const job = this.#build('watch', place);
    this.#watchers.set(key, job);
    job.ended.then((code) => {
      this.#watchers.delete(key);
      if (code !== undefined) this.#show({ text: '$(warning) dfx: stopped', tooltip: 'Save to start it again.' });
    });
  }

  async rebuild(uri) {
    const code = await this.#build('build', { cwd: placeOf(uri).cwd, paths: [uri.fsPath] }).ended;
    if (code !== 0) this.log.show(true);
  }

  /** One server for each effect, which is kept for the next time. A module or an emitter shows its project's. */
  async preview(uri) {
    const { cwd } = placeOf(uri);
    const target = /\.dfs$/i.test(uri.fsPath) ? uri.fsPath : cwd;
    if (!this.#previews.has(target)) {
      let announce;
      const url = new Promise((resolve) => (announce = resolve));
      const job = this.#run(['preview', '--json', '--no-open', target], cwd, (line) => {
        if (line.event === 'listening') announce(line.url);
      });
      this.#previews.set(target, { url, stop: job.stop });
      job.ended.then(() => {
        this.#previews.delete(target);
        announce(undefined);
      });
    }
    const url = await this.#previews.get(target).url;
    if (url) {
      await vscode.env.openExternal(vscode.Uri.parse(url, true));
    } else {
      this.log.show(true);
      vscode.window.showErrorMessage('dfx could not start the preview.');
    }
  }
}

let tools;

function activate(context) {
  const log = vscode.window.createOutputChannel('dfx builds');
  const serverLog = vscode.window.createOutputChannel('dfx language server');
  const statusItem = vscode.window.createStatusBarItem('dfx.build', vscode.StatusBarAlignment.Left);
  Object.assign(statusItem, { name: 'dfx build', command: 'dfx.showLog' });
  statusItem.show();

  const start = () => {
    tools = new Tools(statusItem, log, serverLog);
    for (const document of vscode.workspace.textDocuments) tools.watch(document);
  };
  // Menus pass the file, and the command palette nothing. Both commands read the disk.
  const onSavedFile = (act) => async (uri = vscode.window.activeTextEditor?.document.uri) => {
    if (uri?.scheme !== 'file') return vscode.window.showErrorMessage('Open a saved .dfs, .dfe or .dfm file first.');
    const document = await vscode.workspace.openTextDocument(uri);
    if (!document.isDirty || (await document.save())) await act(uri);
  };

  let restarts = Promise.resolve();
  context.subscriptions.push(
    log,
    serverLog,
    statusItem,
    vscode.commands.registerCommand('dfx.preview', onSavedFile((uri) => tools.preview(uri))),
    vscode.commands.registerCommand('dfx.rebuild', onSavedFile((uri) => tools.rebuild(uri))),
    vscode.commands.registerCommand('dfx.showLog', () => log.show(true)),
    vscode.workspace.onDidOpenTextDocument((document) => tools.watch(document)),
    vscode.workspace.onDidSaveTextDocument((document) => tools.watch(document)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('dfx')) restarts = restarts.then(() => tools.stop()).then(start, start);
    }),
  );
  start();
}

function deactivate() {
  return tools?.stop();
}

module.exports = { activate, deactivate };

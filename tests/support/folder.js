'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** A temporary folder, removed on exit, in which shell commands run with `environment` added to this process's. */
class Folder {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'dfx-test-')));

  constructor(environment = {}) {
    this.environment = environment;
    process.setMaxListeners(0).on('exit', () => fs.rmSync(this.root, { recursive: true, force: true }));
  }

  path(name) {
    return path.join(this.root, name);
  }

  get(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  put(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /** The commands must all succeed. Gives what they wrote to both streams. */
  run(commands) {
    const options = { cwd: this.root, env: { ...process.env, ...this.environment }, encoding: 'utf8', maxBuffer: Infinity };
    const { status, stdout } = spawnSync('sh', ['-ec', `exec 2>&1\n${commands}`], options);
    assert.equal(status, 0, `${commands}\n${stdout}`);
    return stdout;
  }
}

module.exports = { Folder };

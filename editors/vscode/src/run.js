'use strict';
const { spawn } = require('node:child_process');
const { createInterface } = require('node:readline');

/**
 * Starts `dfx ... --json`. No shell is involved, so a path needs no quoting.
 * `onObject` gets each line of its output, and `onLog` each line of its log.
 * `ended` gives the exit code (null after a signal), or rejects if the program cannot be started.
 */
function run(program, args, cwd, onObject, onLog) {
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  createInterface(child.stderr).on('line', onLog);
  createInterface(child.stdout).on('line', (line) => {
    let object;
    try {
      object = JSON.parse(line);
    } catch {
      return onLog(line);
    }
    onObject(object);
  });
  const ended = new Promise((resolve, reject) => child.on('error', reject).on('close', resolve));
  return { ended, stop: () => child.kill() };
}

module.exports = { run };

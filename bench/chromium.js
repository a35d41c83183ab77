// Chromium over its debugging pipe. Playwright will not do for timing: it has each WebSocket message copied to itself.
'use strict';
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const flags = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--disable-sync', '--remote-debugging-pipe'];

class Chromium {
  #profile = fs.mkdtempSync(path.join(os.tmpdir(), 'dfx-chromium-'));
  #child = spawn('chromium', [...flags, `--user-data-dir=${this.#profile}`, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])],
    { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  #waiting = [];

  constructor() {
    let text = '';
    this.#child.stdio[4].setEncoding('utf8').on('data', (data) => {
      const messages = (text + data).split('\0');
      text = messages.pop();
      for (const { id, result, error } of messages.map((message) => JSON.parse(message)))
        error ? this.#waiting[id].reject(new Error(error.message)) : this.#waiting[id]?.resolve(result);
    });
  }

  #ask(method, params, sessionId) {
    return new Promise((resolve, reject) => {
      const id = this.#waiting.push({ resolve, reject }) - 1;
      this.#child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  }

  /** A tab at that address. `run` calls a function in it, with one argument. */
  async open(url) {
    const { targetId } = await this.#ask('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await this.#ask('Target.attachToTarget', { targetId, flatten: true });
    await this.#ask('Page.navigate', { url }, sessionId);
    const run = async (code, argument) => {
      const expression = `(${code})(${JSON.stringify(argument)})`;
      const answer = await this.#ask('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }, sessionId);
      if (answer.exceptionDetails) throw new Error(answer.result.description);
      return answer.result.value;
    };
    return { run, close: () => this.#ask('Target.closeTarget', { targetId }) };
  }

  async close() {
    this.#ask('Browser.close');
    await once(this.#child, 'close');
    fs.rmSync(this.#profile, { recursive: true, maxRetries: 5 });
  }
}

module.exports = { Chromium };

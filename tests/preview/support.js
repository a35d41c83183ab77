'use strict';
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { createInterface } = require('node:readline');
const { chromium } = require('playwright-core');
const { PNG } = require('pngjs');
const WebSocket = require('ws');
const { program, scratch, until } = require('../lsp/support');

/** A real `dfx preview` in a folder. */
async function startPreview(cwd, args = []) {
  const child = spawn(program, ['preview', '--json', ...args], { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const server = { child, log: '', exited: once(child, 'close'), stop: () => (child.kill(), server.exited) };
  child.stderr.on('data', (data) => (server.log += data));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), server.exited]);
  if (typeof line !== 'string') throw new Error(server.log);
  server.url = new URL(JSON.parse(line).url);
  return server;
}

/** The same on new files, until the test ends. */
async function previewOf(test, files, args) {
  const folder = scratch(test, files);
  const server = await startPreview(folder.root, args);
  folder.beforeRemoval(server.stop);
  return Object.assign(server, { folder });
}

const launchBrowser = () =>
  chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'],
  });

const settings = {
  paused: false, speed: 1, loops: true, policy: 'keep', floor: true,
  owner: [0, 0, 0], eye: [0, 600, 0], target: [0, 0, 0], hidden: [], tuned: {},
};

/** Speaks the page's side of the protocol. */
class Client {
  received = [];
  draws = true;

  static async connect(test, { url }) {
    const client = new Client();
    client.socket = new WebSocket(`ws://${url.host}${url.pathname}socket`, { origin: url.origin });
    test.after(() => client.socket.terminate());
    client.socket.on('error', () => {}).on('message', (data) => {
      const end = 4 + data.readUInt32LE(0);
      const message = { ...JSON.parse(data.subarray(4, end)), bytes: data.subarray(end) };
      client.received.push(message);
      if (message.type === 'frame' && client.draws) client.send('drawn', { frames: 1 });
    });
    client.list = await client.next('list');
    return client;
  }

  send = (what, fields) => this.socket.send(JSON.stringify({ do: what, ...fields }));
  choose = (changed) => this.send('settings', { ...settings, ...changed });

  open(effect = this.list.effects[0].id, changed = {}) {
    this.choose(changed);
    this.send('open', { effect });
    return this.next('effect');
  }

  /** The first waiting message of that type that is wanted. Earlier ones of the type are dropped. */
  async next(type, isWanted = () => true) {
    const find = () => this.received.findIndex((message) => message.type === type && isWanted(message));
    await until(() => find() >= 0, () => `a ${type}, after ${JSON.stringify(this.received.slice(-3).map(({ bytes, ...rest }) => rest))}`);
    const at = find();
    const found = this.received[at];
    this.received = this.received.filter((message, i) => i > at || message.type !== type);
    return found;
  }
}

/** Sends exactly that text, and gives the status and the whole answer. */
async function exchange({ url }, request) {
  const socket = net.connect(url.port, url.hostname);
  socket.write(request);
  let text = '';
  for await (const data of socket) if ((text += data).startsWith('HTTP/1.1 101')) break;
  return { status: Number(text.split(' ')[1]), text };
}

/** Red, green and blue of each pixel of a PNG. */
function pixelsOf(bytes) {
  const { data, width, height } = PNG.sync.read(bytes);
  return { width, height, pixels: Array.from({ length: width * height }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]) };
}

/** An emitter of one still, opaque sprite that lives for ever. */
const patch = (name, color, position = '(0, 0, 100)') => `
    Emitter ${name} {
        EmitterUpdate = { EmitterState(LifeCycleMode = Self, LoopBehavior = Once, LoopDurationMode = Infinite); SpawnBurst_Instantaneous(); }
        ParticleSpawn = { Particles.SpriteSize = (100, 100); }
        ParticleUpdate = { Particles.Color = ${color}; Particles.Position = Engine.Owner.Position + ${position}; }
        SpriteRenderer { BlendMode = Opaque; }
    }`;

module.exports = { Client, exchange, launchBrowser, patch, pixelsOf, previewOf, settings, startPreview };

// Times `dfx preview` as Chromium sees it: from a save to the frame that shows it, and the stream of a large effect.
'use strict';
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { settings, startPreview } = require('../tests/preview/support');
const { Chromium } = require('./chromium');

const frameMilliseconds = 1000 / 60;
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
// 1.5 s is the fountain's mean lifetime.
const fountain = (particles, drag = 0.5) =>
  fs.readFileSync(path.join(__dirname, 'fountain.dfs'), 'utf8')
    .replace('Rate = 1000', `Rate = ${Math.round(particles / 1.5)}`).replace('Drag = 0.5', `Drag = ${drag}`);

/** Receives through the page's own link, and draws nothing: a machine with no GPU would measure its software one. */
async function listen(browser, url) {
  const page = await browser.open(`${url}link.js`);
  await page.run(async (chosen) => {
    const { Link } = await import('./link.js');
    history.replaceState(null, '', '.');
    window.seen = [];
    const on = {
      list() {
        link.send('settings', chosen);
        link.send('open', { effect: 1, age: 3 });
      },
      frame({ version, ticks, particles }, bytes) {
        window.seen.push({ version, ticks, particles, bytes: bytes.length, time: Date.now() });
        link.send('drawn', { frames: 1 });
      },
    };
    const link = new Link(new Proxy(on, { get: (known, name) => known[name] ?? (() => {}) }));
  }, settings);
  await sleep(1000);
  return page;
}

async function measure(browser, particles) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'dfx-bench-'));
  const save = (drag) => {
    fs.writeFileSync(path.join(folder, 'next'), fountain(particles, drag));
    const time = Date.now();
    fs.renameSync(path.join(folder, 'next'), path.join(folder, 'a.dfs'));
    return time;
  };
  save(0.5);
  const server = await startPreview(folder);
  process.once('exit', server.stop);
  const page = await listen(browser, server.url);

  await page.run(() => (window.seen = []));
  await sleep(5000);
  const stream = await page.run(() => window.seen.splice(0));
  const seconds = (stream.at(-1).time - stream[0].time) / 1000;

  const saves = [];
  for (let i = 1; i <= 40; ++i) {
    await sleep(100 + Math.random() * frameMilliseconds);
    saves.push(save(0.5 + i / 1000));
  }
  await sleep(200);
  const frames = await page.run(() => window.seen);
  const delays = saves.map((time, i) => frames.find(({ version }) => version > i).time - time);
  await page.close();
  await server.stop();
  fs.rmSync(folder, { recursive: true });
  return [
    median(stream.map((frame) => frame.particles)).toLocaleString('en'),
    ((stream.at(-1).ticks - stream[0].ticks) / seconds).toFixed(1),
    ((stream.length - 1) / seconds).toFixed(1),
    (stream.reduce((sum, { bytes }) => sum + bytes, 0) / seconds / 1e6).toFixed(0),
    `${median(delays)} ms`,
    `${Math.max(...delays)} ms`,
    (median(delays) / frameMilliseconds).toFixed(2),
  ];
}

(async () => {
  const browser = new Chromium();
  console.log('| Particles | Ticks a second | Frames a second | MB a second | Save to frame | At worst | In frames |');
  console.log('|--:|--:|--:|--:|--:|--:|--:|');
  for (const particles of [1000, 20000, 100000]) console.log(`| ${(await measure(browser, particles)).join(' | ')} |`);
  console.log('\nThe targets are 60 ticks a second at 20,000 particles, and two frames from a save.');
  await browser.close();
})();

// A game outside the checkout, put together from the manual's own examples.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { readPage } = require('../docs/markdown');
const { Folder } = require('../support/folder');

const examples = (page, language) =>
  readPage(page).blocks.filter((block) => block.language === language).map((block) => block.text);
const [project, fetching, effects, ...unused] = examples('docs/installing.md', 'cmake');
assert.deepEqual(unused, [], 'CMake examples that no test uses');

const system = (name, rate) => `System(Name="${name}") { Properties = { float Intensity = 1; } Emitter E {
  EmitterUpdate = { EmitterState(); SpawnRate(SpawnRate = ${rate} * /Game/Gain() * User.Intensity); }
  SpriteRenderer { Texture = "flame.png"; } } }`;
const gain = (factor) =>
  `DynamicInput(Name="Gain") { Settings = { Usage = [EmitterUpdate]; Output = float; } Body = { return ${factor}; } }`;

/** What the guide's program prints: it plays one second at an intensity of 2, and a sprite is two triangles. */
const played = (rate, factor) => `${2 * Math.floor(2 * rate * factor)} triangles with flame.png\n`;

class Game extends Folder {
  constructor() {
    super({ DFX_BUILD: path.dirname(process.env.DFX), CMAKE_GENERATOR: 'Ninja' });
    this.put('play.c', examples('docs/embedding.md', 'c')[0]);
    this.put('fx/a.dfs', system('A', 30.1));
    this.put('fx/my modules/gain.dfm', gain(1));
    this.put('fx/flame.png', 'first picture');
  }

  /** Installs dfx, moves it to `prefix/` and puts it on the path. */
  install() {
    this.run('cmake --install "$DFX_BUILD" --prefix first; mv first prefix');
    this.environment.PATH = `${this.path('prefix/bin')}:${process.env.PATH}`;
    return this;
  }

  play(program, asset = 'build/data/Game/A.dfxa') {
    return this.run(`${program} ${asset}`);
  }
}

module.exports = { Game, effects, examples, fetching, gain, played, project, system };

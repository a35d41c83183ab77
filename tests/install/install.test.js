// dfx as it is installed, after the whole tree has been moved.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { root } = require('../docs/markdown');
const { Game, effects, examples, gain, played, project, system } = require('./game');

const shellExample = (word) => examples('docs/installing.md', 'sh').find((text) => text.includes(word));

// Builds a system, which takes the whole compiler, and prints its flattened text.
const liveProgram = `#include <stdio.h>
#include "dfx_live.h"
int main(void) {
    dfx_world* world; dfx_live* live; dfx_effect_id effect; const char* text;
    return dfx_world_create(NULL, &world) || dfx_live_create(world, DFX_FOLLOW_SOURCES, "fx", &live) ||
        dfx_live_load(live, "/Game/A", &effect) || dfx_live_text(live, effect, &text) || puts(text) < 0;
}`;

test('the program builds incrementally, and passes the CI job', () => {
  const game = new Game().install();
  assert.equal(game.run('command -v dfx'), `${game.path('prefix/bin/dfx')}\n`);
  assert.match(game.run('cd fx; dfx build --incremental'), /the asset is new/);
  game.put('fx/a.dfs', system('A', 40.1));
  assert.throws(() => game.run(`cd fx\n${shellExample('verify')}`), /DFX7002/);
  assert.match(game.run('cd fx; dfx build --incremental a.dfs'), /1 input\(s\) written, 0 reset, nothing to recompile/);
  game.run(`cd fx\n${shellExample('verify')}`);
  assert.match(game.get('fx/equivalence.xml'), /<testcase/);

  game.environment.CHECKOUT = root;
  assert.equal(game.run('grep -rlF -e "$CHECKOUT/" -e "$PWD/first" --include=*.cmake --include=*.pc prefix || true'), '');
});

test('a C program links each library through pkg-config', () => {
  const game = new Game().install();
  const libraries = game.run('dirname "$(find "$PWD/prefix" -name libdfx.so)"').trim();
  game.environment.PKG_CONFIG_PATH = `${libraries}/pkgconfig`;
  const link = (name) => game.run(shellExample('pkg-config').replace('dfx)', `${name})`));
  game.run('dfx build fx --out build/data');

  link('dfx');
  assert.equal(game.play(`LD_LIBRARY_PATH='${libraries}' ./play`), played(30.1, 1));
  link('dfx-static');
  assert.equal(game.play('./play'), played(30.1, 1));
  game.put('play.c', liveProgram);
  link('dfx-live');
  assert.match(game.run('./play'), /SpawnRate = .*30\.1/);
});

test('a C project links each library through find_package', () => {
  const game = new Game().install();
  game.put('live.c', liveProgram);
  // The game's own function of this name must neither clash with xxHash's nor stand in for it.
  game.put('hash.c', 'unsigned long XXH3_64bits_update(void) { __builtin_trap(); }\nint XXH32(void) { __builtin_trap(); }');
  game.put('CMakeLists.txt', `${project}${effects}
    add_executable(static_game play.c hash.c)
    target_link_libraries(static_game PRIVATE dfx::runtime_static)
    add_executable(live live.c)
    target_link_libraries(live PRIVATE dfx::live)
    add_executable(live_beside_shared live.c)
    target_link_libraries(live_beside_shared PRIVATE dfx::runtime dfx::live)`);
  // Through a link to its library folder alone, as /lib is to /usr/lib.
  game.run('mkdir merged; ln -s "$PWD"/prefix/lib* merged; cmake -B build -DCMAKE_PREFIX_PATH="$PWD/merged"; cmake --build build');

  for (const program of ['game', 'static_game']) assert.equal(game.play(`build/${program}`), played(30.1, 1));
  for (const program of ['live', 'live_beside_shared']) assert.match(game.run(`build/${program}`), /SpawnRate = .*30\.1/);
  assert.match(game.run('ldd build/game'), /prefix\/.*libdfx\.so/);
  assert.doesNotMatch(game.run('ldd build/static_game build/live'), /libdfx|xxhash/);
});

test('dfx_add_effects follows every kind of edit, and nothing else', () => {
  const game = new Game().install();
  game.put('CMakeLists.txt', `${project}${effects}
    add_custom_command(OUTPUT shipped DEPENDS effects.dfxb COMMAND cp effects.dfxb shipped)
    add_custom_target(ship ALL DEPENDS shipped)
    add_dependencies(ship packed_effects)`);
  // Outside the folder given, so it must not be taken for the module of that name.
  game.put('build/other.dfm', gain(100));
  game.run('cmake -B build -DCMAKE_PREFIX_PATH="$PWD/prefix"; cmake --build build');

  const asset = 'data/Game/A.dfxa';
  const outputs = [asset, 'data/effects.dfxb', 'shipped', 'game'];
  const stamp = (name) => fs.statSync(game.path(`build/${name}`), { bigint: true }).mtimeNs;
  const rewrittenBy = (file, text) => {
    const before = outputs.map(stamp);
    game.put(file, text);
    game.run('cmake --build build');
    return outputs.filter((name, i) => stamp(name) !== before[i]);
  };

  assert.deepEqual(rewrittenBy('fx/a.dfs', `// A comment.\n${system('A', 30.1)}`), []);
  assert.deepEqual(rewrittenBy('fx/a.dfs', system('A', 20.1)), [asset, 'shipped']);
  assert.equal(game.play('build/game'), played(20.1, 1));
  assert.deepEqual(rewrittenBy('fx/my modules/gain.dfm', gain(3)), [asset, 'shipped']);
  assert.equal(game.play('build/game'), played(20.1, 3));
  assert.deepEqual(rewrittenBy('fx/flame.png', 'second picture'), ['shipped']);
  assert.match(game.get('build/shipped'), /second picture/);
  assert.deepEqual(rewrittenBy('fx/b.dfs', system('B', 5.1)), ['data/effects.dfxb', 'shipped']);
  assert.equal(game.play('build/game', 'build/data/Game/B.dfxa'), played(5.1, 3));

  assert.throws(() => rewrittenBy('fx/a.dfs', system('A', 'Nothing()')), /a\.dfs\(2,\d+\): error DFX/);
  assert.equal(game.play('build/game'), played(20.1, 3));
});

test('dfx_add_effects refuses wrong arguments', () => {
  const game = new Game().install();
  for (const wrong of ['fx', 'SOURCES fx PACK', 'SOURCES fx PACK a.dfxb OUTPUT_DIRECTORY data']) {
    game.put('CMakeLists.txt', `${project}dfx_add_effects(effects ${wrong})`);
    assert.throws(() => game.run('cmake -B build -DCMAKE_PREFIX_PATH="$PWD/prefix"'), /dfx_add_effects takes/);
  }
});

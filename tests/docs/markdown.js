// As much of Markdown as the manual uses.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '../..');
const fence = /(?:<!-- in:\s((?:(?!-->)[^])*)\s-->\n+)?^( *)(```+|~~~+)(.*)\n([^]*?)^ *\3$/gm;

/** A page's fenced blocks, and its text without them. `name` starts at the top of the repository. */
function readPage(name) {
  const text = fs.readFileSync(path.join(root, name), 'utf8');
  const blocks = [...text.matchAll(fence)].map(({ 1: wrapper, 2: indent, 4: info, 5: body, index }) => {
    const [language, ...words] = info.trim().split(/\s+/);
    const line = text.slice(0, index).split('\n').length;
    return { place: `${name}:${line}`, language, words, wrapper, text: body.replace(new RegExp(`^${indent}`, 'gm'), '') };
  });
  return { blocks, prose: text.replace(fence, '') };
}

/** The anchors that GitHub gives the headings. */
function anchorsIn(prose) {
  const anchors = new Set();
  for (const [, heading] of prose.matchAll(/^#+ (.*)/gm)) {
    const anchor = heading.toLowerCase().replace(/\]\(.*?\)|[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-');
    let unique = anchor;
    for (let count = 1; anchors.has(unique); ++count) unique = `${anchor}-${count}`;
    anchors.add(unique);
  }
  return anchors;
}

/** The targets of links and pictures, but for those with a scheme. */
function relativeLinksIn(prose) {
  const links = prose.replace(/`[^`\n]*`/g, '').matchAll(/\]\(([^)\s]+)|\b(?:src|href)="([^"]+)"|^\[.+\]: +(\S+)/gm);
  return [...links].map((link) => link[1] ?? link[2] ?? link[3]).filter((target) => !/^[a-z]+:/.test(target));
}

module.exports = { anchorsIn, readPage, relativeLinksIn, root };

// Prints the median milliseconds of esbuild's incremental rebuild after a one-number edit of LINES lines.
// usage: node esbuild_rebuild.js FOLDER LINES
const fs = require('fs');
const path = require('path');
// Debian keeps the module where only its own node looks.
const debian = fs.readdirSync('/usr/lib').map((folder) => `/usr/lib/${folder}/nodejs`);
module.paths.push(...debian);
process.env.ESBUILD_BINARY_PATH ??= '/usr/bin/esbuild';
const esbuild = require('esbuild');

const [folder, lines] = [process.argv[2], Number(process.argv[3])];
const text = (edited) =>
    Array.from({ length: lines / 3 }, (_, i) => `export function step${i}(p, dt) {\n  p.z += p.v * dt * ${i === 0 ? edited : i};\n}\n`).join('');

(async () => {
    const source = path.join(folder, 'effect.js');
    fs.mkdirSync(folder, { recursive: true });
    const context = await esbuild.context({ entryPoints: [source], bundle: true, format: 'esm', outfile: path.join(folder, 'out.js') });
    const times = [];
    for (let round = 0; round < 12; ++round) {
        fs.writeFileSync(source, text(round));
        await new Promise((resume) => setTimeout(resume, 20));
        const start = performance.now();
        await context.rebuild();
        if (round > 0) times.push(performance.now() - start);
    }
    await context.dispose();
    console.log(times.sort((a, b) => a - b)[5]);
})();

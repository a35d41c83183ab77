'use strict';
const path = require('node:path');

/** Turns what `dfx watch` and `dfx build` print into the words of the status bar. */
class BuildStatus {
  #failures = new Map(); // from a source, or a project's folder, to its first error
  #last;

  /** Takes one object printed by a dfx that runs in `folder`. */
  add(folder, report) {
    const source = path.resolve(folder, report.source ?? '');
    const error = report.diagnostics?.find(({ severity }) => severity === 'error');
    if (error) {
      this.#failures.set(source, `${error.file}(${error.line},${error.column}): ${error.message}`);
    } else if (report.mode || report.event === 'removed' || report.event === 'project') {
      this.#failures.delete(source);
    }
    if (['full', 'incremental', 'unchanged'].includes(report.mode)) this.#last = report;
  }

  describe() {
    if (this.#failures.size > 0) {
      const errors = [...new Set(this.#failures.values())].slice(0, 10);
      const tooltip = [...errors, 'The last good assets are kept.'].join('\n');
      return { text: `$(error) dfx: ${this.#failures.size} failing`, tooltip, isError: true };
    }
    if (!this.#last) return { text: '$(eye) dfx', tooltip: 'Nothing has been built yet.' };
    const { mode, ms, asset, reason, changes } = this.#last;
    if (mode === 'unchanged') return { text: '$(check) dfx: up to date', tooltip: asset };
    const details = mode === 'full' ? [`full rebuild (${reason})`] : changes;
    return { text: `$(check) dfx: ${mode}, ${ms.toFixed(1)} ms`, tooltip: [asset, ...details].join('\n') };
  }
}

module.exports = { BuildStatus };

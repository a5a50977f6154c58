// One flow: its run, or its file.

import { pictureUrl } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { stepList } from '../../lib/steps.js';
import { emptyState, errorBox, load, loading, prose } from '../../lib/ui.js';

/** @import { Run } from './runs.js' */

/** @param {Run | null | undefined} run @param {string} progress @param {AbortSignal} signal */
export function runView(run, progress, signal) {
  if (!run) {
    return emptyState({ icon: 'play', title: 'No run to show', body: 'Press Run, or the R key, to follow its steps here.' });
  }
  const steps = h(
    'div',
    { class: 'stack tight grow' },
    run.error ? errorBox(run.error) : null,
    run.notes?.map((note) => h('p', { class: 'flow-note muted' }, prose(note))),
    stepList([...run.steps].sort((first, second) => first.index - second.index)),
    run.status === 'running' && loading(progress || 'Running'),
    run.status === 'waiting' && loading(progress || 'Waiting for its turn'),
    run.status === 'unfinished' && h('p', { class: 'flow-note muted' }, 'The run was stopped, so it has no verdict.'),
  );
  return h('div', { class: 'flow-run' }, steps, run.screenshot && failureShot(run.screenshot, signal));
}

/** @param {string} path @param {AbortSignal} signal */
function failureShot(path, signal) {
  return load(h('figure', { class: 'flow-shot' }), async () => {
    const src = await pictureUrl(path, signal);
    return [h('img', { src, alt: 'The screen when the step failed' }), h('figcaption', { class: 'muted small' }, 'When it failed')];
  });
}

/** @param {string} text @param {number | undefined} failedLine */
export function sourceView(text, failedLine) {
  const lines = text.trimEnd().split(/\r\n|\r|\n/);
  const rows = lines.map((line, index) =>
    h('span', { class: [index + 1 === failedLine && 'failed', /^\s*#/.test(line) && 'muted'] }, line),
  );
  return h('pre', { class: 'flow-source', tabindex: 0 }, rows);
}

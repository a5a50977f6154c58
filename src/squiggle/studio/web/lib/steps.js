// A run's steps, with all that a failure or a heal has to say.

import { h } from './dom.js';
import { duration } from './format.js';
import { badge, diffView, facts, meter, prose, statusMark } from './ui.js';

/** @import { StepResult } from 'squiggle/operations' */

/** @param {StepResult[]} steps */
export function stepList(steps) {
  const longest = steps.reduce((most, step) => Math.max(most, step.durationMs), 1);
  return h('ol', { class: 'steps' }, steps.map((step) => stepRow(step, longest)));
}

/** @param {StepResult} step @param {number} longest */
function stepRow(step, longest) {
  const ran = step.status !== 'skipped';
  return h(
    'li',
    { class: `step-${step.status}`, style: { '--depth': String(step.depth) } },
    h(
      'div',
      { class: 'row' },
      statusMark(step.status),
      h('code', { class: 'grow truncate', title: `${step.title}\n${step.file}:${step.line}` }, step.title),
      step.healed && badge('Healed', 'accent'),
      ran && meter(step.durationMs / longest),
      h('span', { class: 'numeric muted small' }, ran && duration(step.durationMs)),
    ),
    (step.message || step.patch || step.notes.length > 0) && stepAccount(step),
  );
}

/** @param {StepResult} step */
export function stepAccount(step) {
  const failed = step.status === 'fail';
  const nearest = step.nearest.map((near) =>
    h('div', null, near.description, ' ', h('code', { class: 'muted' }, near.source)),
  );
  return h(
    'div',
    { class: 'step-account stack tight' },
    step.message && h('p', { class: failed ? 'step-message' : 'muted' }, prose(step.message)),
    step.notes.map((note) => h('p', { class: 'muted' }, note)),
    failed &&
      facts([
        ['At', step.file && h('code', null, `${step.file}:${step.line}`)],
        ['Waited', step.waits.length > 0 && step.waits.map((why) => h('div', null, why))],
        ['Nearest', nearest.length > 0 && nearest],
      ]),
    step.patch && !step.healed && h('p', { class: 'muted' }, 'This change would heal the step. It was not made.'),
    step.patch && diffView(step.patch),
  );
}

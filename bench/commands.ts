import { EXIT_WORSE } from '../cli/findings.js';
import { BIN, type Cost, measure, nextcorrect } from './measure.js';
import { OUT, scratchPath } from './scratch.js';

export const evaluate = (paths: string[], ...flags: string[]): Cost =>
  nextcorrect('evaluate', ...paths, '--out', OUT, ...flags);

const MODEL_FILE = scratchPath('model.json');
const SEARCH_BUDGET = '200';

/** The commands that take any log or result. Run in this order, each finds the files that it needs. */
export const COMMANDS: Record<string, (paths: string[]) => Cost> = {
  inspect: (paths) => nextcorrect('inspect', ...paths),
  steps: (paths) => nextcorrect('steps', ...paths),
  evaluate: (paths) => evaluate(paths),
  report: () => nextcorrect('report', OUT),
  compare: () => nextcorrect('compare', OUT, OUT),
  'evaluate --models all': (paths) => evaluate(paths, '--models', 'all'),
  afm: (paths) => nextcorrect('afm', ...paths, '--out', OUT),
  [`search --budget ${SEARCH_BUDGET}`]: (paths) =>
    nextcorrect('search', ...paths, '--out', OUT, '--budget', SEARCH_BUDGET),
  fit: (paths) => nextcorrect('fit', ...paths, '--out', MODEL_FILE),
  predict: (paths) => nextcorrect('predict', MODEL_FILE, ...paths, '--out', OUT),
  convert: () => nextcorrect('convert', MODEL_FILE, '--to', 'pybkt', '--out', scratchPath('parameters.csv')),
};

/** It needs a log that runs past the date, as the example does. */
export const monitor = (paths: string[]): Cost =>
  measure(process.execPath, [BIN, 'monitor', ...paths, '--since', '2024-09-05', '--out', OUT], 'ignore', [
    0,
    EXIT_WORSE,
  ]);

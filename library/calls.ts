import { writeFiles as replaceFiles } from '../local/output.js';
import type { OutputFile } from '../shared/base/output-file.js';
import { prepareDataset } from '../shared/dataset/prepare-dataset.js';
import { readLog } from '../shared/logs/read-log.js';
import { analyzeSkills } from '../shared/runs/analyze-skills.js';
import { evaluateLogs } from '../shared/runs/evaluate.js';
import { fitModels } from '../shared/runs/fit-models.js';
import { monitorLog } from '../shared/runs/monitor-log.js';
import { type Prediction, predictLog, readingSettingsOf } from '../shared/runs/predict-log.js';
import type { Outcome } from '../shared/runs/result-files.js';
import { searchKcModels } from '../shared/runs/search-kc-models.js';
import type { SavedModels } from '../shared/serving/saved-models.js';
import { type FileInput, type Logs, type Options, resolveCall, sourceOf, sourcesOf } from './options.js';

export interface EvaluateOptions extends Options {
  /** Logs to score with models fitted on the others, in place of folds. */
  test?: Logs;
  /** Other tools' predictions, by the id that each should have in the result. */
  outside?: Record<string, FileInput>;
}

/** Reads logs and rolls them up into steps, counting every row. */
export async function read(logs: Logs, options: Options = {}): Promise<ReturnType<typeof prepareDataset>> {
  const { inputs, settings, host } = resolveCall(logs, options);
  const log = await readLog(inputs, settings, host);
  const prepared = prepareDataset(log, settings);
  return { ...prepared, warnings: [...log.warnings, ...prepared.warnings] };
}

/** Cross-validates the models and fits AFM. Nothing is written until `files` is given to `writeFiles`. */
export async function evaluate(logs: Logs, { test, outside = {}, ...options }: EvaluateOptions = {}): Promise<Outcome> {
  const { inputs, settings, host } = resolveCall(logs, options);
  const others = Object.entries(outside).map(([id, file]) => ({ id, source: sourceOf(file) }));
  return evaluateLogs(
    { ...inputs, test: test === undefined ? undefined : sourcesOf(test), outside: others },
    settings,
    host,
  );
}

/** Ranks and cross-validates the KC models, with each skill's learning curve and category. */
export async function afm(logs: Logs, options: Options = {}): Promise<Outcome> {
  const { inputs, settings, host } = resolveCall(logs, options);
  return analyzeSkills(inputs, settings, host);
}

/** Searches for a better KC model. `factors` is a table of further factors, one row a step. */
export async function search(
  logs: Logs,
  { factors, ...options }: Options & { factors?: FileInput } = {},
): Promise<Outcome> {
  const { inputs, settings, host } = resolveCall(logs, options);
  return searchKcModels({ ...inputs, factors: factors === undefined ? undefined : sourceOf(factors) }, settings, host);
}

/** Fits models to all of the logs. The value is plain JSON, and the same as the file that `nextcorrect fit` writes. */
export async function fit(logs: Logs, options: Options = {}): Promise<SavedModels> {
  const { inputs, settings, host } = resolveCall(logs, options);
  return fitModels(inputs, settings, host);
}

/** Scores each step of new logs, and gives each student's mastery of each skill. */
export async function predict(saved: SavedModels, logs: Logs, options: Options = {}): Promise<Prediction> {
  const { inputs, settings, host } = resolveCall(logs, options, readingSettingsOf(saved));
  return predictLog(saved, inputs, settings, host);
}

export interface MonitorOptions extends Options {
  /** The first day or moment of the steps to check. A `Date` is taken in UTC, as are a log's times that name no zone. */
  since: string | Date;
  /** Deployed models to judge. Without them, one is fitted on the past. */
  model?: SavedModels;
}

/** Finds the skills, problems and classes that did worse or better since a date than the past predicted. */
export async function monitor(logs: Logs, { since, model, ...options }: MonitorOptions): Promise<Outcome> {
  const { inputs, settings, host } = resolveCall(logs, options, model && readingSettingsOf(model));
  const moment = since instanceof Date ? since.toISOString() : String(since);
  return monitorLog({ ...inputs, since: moment, model }, settings, host);
}

/** Writes files to a folder. Those of a result replace the run that is there; any others are added beside it. */
export function writeFiles(folder: string, files: Iterable<OutputFile>): Promise<void> {
  const all = [...files];
  const ofRun = all.some(({ name }) => name === 'result.json');
  return replaceFiles(folder, all, { ofRun, adds: !ofRun });
}

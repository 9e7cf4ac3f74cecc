import { leastIndex } from 'd3-array';
import { InputError } from '../base/errors.js';
import { type Host, inlineHost } from '../base/host.js';
import { isShareable } from '../base/privacy.js';
import type { Settings } from '../base/settings.js';
import type { Dataset } from '../dataset/dataset.js';
import { prepareDataset } from '../dataset/prepare-dataset.js';
import { fitSplit, type Split, splitSince } from '../evaluation/splits.js';
import { nameLogs } from '../logs/ledger.js';
import { readLog } from '../logs/read-log.js';
import type { LogInputs } from '../logs/source.js';
import { parseMoment } from '../logs/text/times.js';
import { bestLr } from '../models/best-lr.js';
import { chooseModels, skippedWarnings } from '../models/registry.js';
import { adoptModel, expectErrors } from '../monitor/baseline.js';
import { judgeDeployed } from '../monitor/deployed.js';
import { gatherEvidence } from '../monitor/evidence.js';
import { findChanges, measureSkills } from '../monitor/find-changes.js';
import { evidenceOfSplit, periodsOf } from '../monitor/reference.js';
import { blankResult, describeData } from '../result/blank-result.js';
import { renumber } from '../serving/renumber.js';
import type { SavedModels } from '../serving/saved-models.js';
import { asFitted } from './predict-log.js';
import { type Outcome, outcomeOf } from './result-files.js';

export interface MonitorInputs extends LogInputs {
  /** A date or a time, as the log's own are written. */
  since: string;
  /** The models that a tutor runs. Without them, one is fitted on the past. */
  model?: SavedModels;
}

function countSides({ students: { ids, start } }: Dataset, { isTraining, isTest }: Split) {
  const counts = { pastSteps: 0, steps: 0, students: 0 };
  for (let student = 0; student < ids.length; student++) {
    const before = counts.steps;
    for (let step = start[student]; step < start[student + 1]; step++) {
      counts.pastSteps += Number(isTraining(step));
      counts.steps += Number(isTest(step));
    }
    counts.students += Number(counts.steps > before);
  }
  return counts;
}

function refuseOneSide({ steps: { time } }: Dataset, side: string, file: string): never {
  const known = time?.filter(Number.isFinite).sort() ?? [];
  const day = (at: number) => new Date(known.at(at) ?? 0).toISOString().slice(0, 10);
  const remedy = `Give a date within the log, which runs from ${day(0)} to ${day(-1)}.`;
  throw new InputError({ file, problem: `no step is ${side} the date of --since`, remedy });
}

function againstPast(dataset: Dataset, split: Split, settings: Settings) {
  return { against: bestLr.id, evidence: evidenceOfSplit(dataset, split, settings), deployed: [], warnings: [] };
}

/** Of several deployed models, the one that predicts the new steps best is the one that they are held against. */
function againstDeployed(own: Dataset, split: Split, settings: Settings, saved: SavedModels, file: string) {
  const dataset = renumber(own, saved.vocabulary);
  const { models, skipped } = chooseModels(Object.keys(saved.models), dataset, file);
  const fits = models.map((model) => ({ model, fitted: saved.models[model.id] }));
  const deployed = judgeDeployed(dataset, fitSplit(dataset, split, { ...settings, score: 'all' }), fits);
  const { model, fitted } = fits[leastIndex(deployed, ({ logLoss }) => logLoss) ?? 0];
  const period = periodsOf(dataset, split);
  const { expectation, support } = adoptModel(dataset, expectErrors(model, fitted, dataset), period);
  const isStranger = own.vocabulary.kcs.every((kc) => !saved.vocabulary.kcs.includes(kc));
  const warnings = [
    ...skippedWarnings(skipped),
    ...(isStranger ? ['The model knows none of this log’s skills by name.'] : []),
  ];
  return { against: model.id, evidence: gatherEvidence(dataset, expectation, support, period), deployed, warnings };
}

/** Finds what did worse or better since a date than the past, or a deployed model, predicted. */
export async function monitorLog(inputs: MonitorInputs, asked: Settings, host: Host = inlineHost): Promise<Outcome> {
  // One result speaks for every class, so the settings of a night serve as they are.
  const given: Settings = { ...asked, classes: asked.classes === 'merged' ? 'merged' : 'pooled', foldColumn: null };
  const { model: saved } = inputs;
  const since = parseMoment(inputs.since, '--since', given.dateOrder);
  const log = await readLog(inputs, given, host);
  const settings = saved ? asFitted(given, saved, log) : given;
  const { dataset, kcModel, ledger, warnings } = prepareDataset(log, settings);
  const file = nameLogs(log.inputs);
  const split = splitSince(dataset, since, file);
  const sides = countSides(dataset, split);
  if (sides.steps === 0) refuseOneSide(dataset, 'on or after', file);
  if (sides.pastSteps === 0 && !saved) refuseOneSide(dataset, 'before', file);
  const found = saved ? againstDeployed(dataset, split, settings, saved, file) : againstPast(dataset, split, settings);
  const hashes = new Set(saved?.inputs.map(({ sha256 }) => sha256));
  const doubts = [
    !isShareable(sides.students) && 'Fewer than five students have new steps, so nothing can be found.',
    log.inputs.every(({ sha256 }) => hashes.has(sha256)) &&
      'The model was fitted on this very log, so it has seen the new steps and will look better than it is.',
  ].filter((doubt) => doubt !== false);
  const result = {
    ...blankResult({
      command: 'monitor',
      settings,
      inputs: log.inputs,
      data: describeData(dataset, kcModel),
      ledger: { ...ledger, scored: sides.steps },
      warnings: [...log.warnings, ...warnings, ...found.warnings, ...doubts],
    }),
    monitoring: {
      since: new Date(since).toISOString().replace(/T00:00:00\.000Z|\.000/, ''),
      against: found.against,
      ...sides,
      skills: measureSkills(found.evidence),
      deployed: found.deployed,
    },
    changes: findChanges(found.evidence),
  };
  return outcomeOf(result);
}

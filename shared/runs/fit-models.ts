import { type Host, inlineHost } from '../base/host.js';
import { withoutSmallLogs } from '../base/privacy.js';
import type { Settings } from '../base/settings.js';
import { VERSION } from '../base/version.js';
import { prepareDataset } from '../dataset/prepare-dataset.js';
import { type InputRecord, nameLogs } from '../logs/ledger.js';
import { readLog } from '../logs/read-log.js';
import type { LogInputs } from '../logs/source.js';
import { chooseModels, expandModels, skippedWarnings } from '../models/registry.js';
import { createTraining } from '../models/training.js';
import { indexes } from '../numerics/random.js';
import { SAVED_MODEL_VERSION } from '../serving/live.js';
import { type SavedModels, summarizeModels } from '../serving/saved-models.js';
import { withFewerInputs } from './fewer-inputs.js';

type ReadDataset = Pick<ReturnType<typeof prepareDataset>, 'dataset' | 'kcModel' | 'ledger' | 'warnings'> & {
  inputs: InputRecord[];
};

/** Fits the models that the settings name to every step of a dataset. */
export function fitDataset(read: ReadDataset, settings: Settings, host: Host = inlineHost): SavedModels {
  const { dataset, inputs, ledger, warnings, kcModel } = read;
  const choice = chooseModels(settings.models, dataset, nameLogs(inputs));
  const training = createTraining(dataset, indexes(dataset.students.ids.length), settings);
  const fits = choice.models.map((model, done) => {
    host.progress('Fitting', done, choice.models.length);
    return [model.id, structuredClone(training.fit(model))];
  });
  const fitted = { vocabulary: dataset.vocabulary, models: Object.fromEntries(fits) };
  const fitWarnings = Object.entries(summarizeModels(fitted)).flatMap(([id, summary]) =>
    (summary.warnings ?? []).map((text) => `${id}: ${text}`),
  );
  const saved: SavedModels = {
    schemaVersion: SAVED_MODEL_VERSION,
    version: VERSION,
    settings,
    inputs,
    ledger,
    warnings: [...warnings, ...skippedWarnings(choice.skipped), ...fitWarnings],
    kcModel,
    hasEffort: dataset.effort !== null,
    ...fitted,
  };
  return withFewerInputs(withoutSmallLogs(saved));
}

export async function fitModels(inputs: LogInputs, given: Settings, host: Host = inlineHost): Promise<SavedModels> {
  expandModels(given.models);
  const settings = { ...given, foldColumn: null, group: [] };
  const log = await readLog(inputs, settings, host);
  const read = prepareDataset(log, settings);
  return fitDataset({ ...read, inputs: log.inputs, warnings: [...log.warnings, ...read.warnings] }, settings, host);
}

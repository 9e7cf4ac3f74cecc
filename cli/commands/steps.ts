import { type InputPaths, logInputs } from '../../local/inputs.js';
import { printPieces } from '../../local/output.js';
import { createHost } from '../../local/threads.js';
import { InputError } from '../../shared/base/errors.js';
import { type CsvRow, csvPieces } from '../../shared/base/output-file.js';
import { counted } from '../../shared/base/wording.js';
import { chooseKcModel } from '../../shared/dataset/kc-models.js';
import { rollUpAttributed } from '../../shared/dataset/prepare-observations.js';
import { type StepRecord, stepRecords } from '../../shared/dataset/step-table.js';
import { ownWarnings } from '../../shared/logs/log.js';
import { readLog } from '../../shared/logs/read-log.js';
import type { CommonOptions } from '../options.js';
import { settingsFrom } from '../settings.js';
import { Terminal } from '../terminal.js';
import { ledgerLine } from '../verdict-table.js';

const HEADER = [
  'student',
  'problem',
  'step',
  'view',
  'skills',
  'opportunities',
  'correct',
  'actions',
  'hints',
  'incorrects',
] as const;
const JSON_PIECE = 1 << 16;

function* csvRows(records: Iterable<StepRecord>): Generator<CsvRow> {
  for (const record of records) yield HEADER.map((column) => record[column]);
}

function* jsonPieces(records: Iterable<StepRecord>): Generator<string> {
  let piece = '{"schemaVersion":1,"steps":[';
  let separator = '\n';
  for (const record of records) {
    piece += separator + JSON.stringify(record);
    separator = ',\n';
    if (piece.length < JSON_PIECE) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}\n]}\n`;
}

export async function run(logs: string[], options: CommonOptions & InputPaths): Promise<void> {
  const settings = settingsFrom(options);
  const { attribution } = settings;
  if (attribution === 'all' || settings.kcModel.length > 1) {
    throw new InputError({
      problem: 'steps takes one KC model and one attribution rule',
      remedy: 'Run it once for each.',
    });
  }
  const terminal = new Terminal(options);
  const log = await readLog(logInputs(logs, options), settings, createHost({}, terminal));
  const kcModel = chooseKcModel(log, settings.kcModel[0]);
  const steps = rollUpAttributed(log, kcModel, attribution, settings);
  const { errorsMoved, errorsLeft } = steps.rollup;
  terminal.warn([...ownWarnings(log), ...steps.warnings]);
  terminal.note(`${counted(steps.ledger.steps, 'step')} under the KC model ${kcModel}. ${ledgerLine(steps.ledger)}`);
  if (errorsMoved > 0)
    terminal.note(`The rule ${attribution} moved ${counted(errorsMoved, 'error')} and left ${errorsLeft}.`);
  const records = stepRecords(steps);
  await printPieces(options.json ? jsonPieces(records) : csvPieces(HEADER, csvRows(records)));
}

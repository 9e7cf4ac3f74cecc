import { type InputPaths, logInputs } from '../../local/inputs.js';
import { createHost } from '../../local/threads.js';
import { counted, finePercent, listed, whole } from '../../shared/base/wording.js';
import { type Inspection, inspectLog, type Spread } from '../../shared/dataset/inspection.js';
import { readLog } from '../../shared/logs/read-log.js';
import { DROP_REASONS, type DropReason } from '../../shared/logs/rows.js';
import { MODELS, skippedWarnings, unsupportedReason } from '../../shared/models/registry.js';
import { textTable } from '../../shared/report/export/text.js';
import { countColumn, textColumn } from '../../shared/report/table.js';
import type { CommonOptions } from '../options.js';
import { settingsFrom } from '../settings.js';
import { Terminal } from '../terminal.js';

const MOST_LISTED = 30;

/** Files that were read the same way are shown together. */
function describeFiles({ files }: Inspection): string[] {
  const layouts = new Map<string, string[]>();
  const texts = new Map<object, string>();
  for (const { name, format, columns, unusedColumns } of files) {
    const roles = Object.entries(columns).filter(([role]) => !/^(KC|opportunity) \(/.test(role));
    const layout =
      texts.get(columns) ??
      [
        `Format: ${format}`,
        ...(roles.length > 0 ? [textTable({ columns: ['role', 'column'].map(textColumn), rows: roles })] : []),
        ...(unusedColumns.length > 0 ? [`Not used: ${listed(unusedColumns, MOST_LISTED)}`] : []),
      ].join('\n');
    texts.set(columns, layout);
    if (!layouts.get(layout)?.push(name)) layouts.set(layout, [name]);
  }
  return [...layouts].map(([layout, names]) => `${listed(names)}\n${layout}`);
}

function describeKcModels({ kcModels, kcModel }: Inspection): string {
  const note = ({ name, automatic }: Inspection['kcModels'][number]) =>
    [name === kcModel && 'counted below', automatic && 'automatic'].filter(Boolean).join(', ');
  const rows = kcModels.map((model) => [model.name, note(model), model.kcs]);
  return textTable({ columns: [textColumn('KC model'), textColumn(''), countColumn('KCs')], rows });
}

function describeCounts(found: Inspection): string {
  const { students, classes, skills, questions, steps, pairs, shareCorrect } = found;
  const spread = (title: string, lengths: Spread | null) =>
    lengths ? [`${title}: ${whole(lengths.min)} to ${whole(lengths.max)}, median ${lengths.median}.`] : [];
  const totals = [
    counted(students, 'student'),
    ...(classes > 0 ? [counted(classes, 'class', 'classes')] : []),
    counted(skills, 'skill'),
    ...(questions > 0 ? [counted(questions, 'question')] : []),
    counted(steps, 'step'),
  ];
  return [
    `${totals.join(', ')}${shareCorrect === null ? '' : ` (${finePercent(shareCorrect)} correct)`}.`,
    `Steps that follow another of the same student and skill: ${whole(pairs)}.`,
    ...spread('Steps for each student', found.stepsPerStudent),
    ...spread('Steps for each student and skill', found.stepsPerStudentAndSkill),
  ].join('\n');
}

function describeLedger({ ledger }: Inspection): string {
  const dropped = Object.entries(ledger.dropped).map(([reason, rows]) => [
    `dropped as ${reason}: ${DROP_REASONS[reason as DropReason]}`,
    rows,
  ]);
  const rows = [['read', ledger.rowsRead], ['used', ledger.rowsUsed], ...dropped];
  return textTable({ columns: [textColumn(''), countColumn('rows')], rows });
}

export async function run(logs: string[], options: CommonOptions & InputPaths): Promise<void> {
  const settings = settingsFrom(options);
  const terminal = new Terminal(options);
  const log = await readLog(logInputs(logs, options), settings, createHost({}, terminal));
  const { inspection, dataset } = inspectLog(log, settings);
  const verdicts = MODELS.map((model) => ({
    model: model.id,
    reason: inspection.steps === 0 ? 'no step is left' : (unsupportedReason(model, dataset) ?? ''),
  }));
  const supported = verdicts.filter(({ reason }) => reason === '').map(({ model }) => model);
  const unsupported = verdicts.filter(({ reason }) => reason !== '');
  terminal.warn(inspection.warnings);
  terminal.show({ schemaVersion: 1, ...inspection, models: { supported, unsupported } }, () =>
    [
      ...describeFiles(inspection),
      describeKcModels(inspection),
      describeCounts(inspection),
      describeLedger(inspection),
      [`Models that can run: ${supported.join(', ') || 'none'}.`, ...skippedWarnings(unsupported)].join('\n'),
    ].join('\n\n'),
  );
}

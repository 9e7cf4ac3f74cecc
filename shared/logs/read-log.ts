import { InputError } from '../base/errors.js';
import type { Host } from '../base/host.js';
import type { Settings } from '../base/settings.js';
import { counted, listed } from '../base/wording.js';
import { assemble } from './assemble.js';
import { Draft } from './draft.js';
import { Foresight, type Room } from './foresight.js';
import { checkReadingSettings, knownColumnTest } from './formats/registry.js';
import { type JoinTable, readJoinTable } from './join.js';
import { withKcFile } from './kc-file.js';
import { checkLimit } from './limits.js';
import type { Log } from './log.js';
import { FileReader } from './read-file.js';
import { inNameOrder, type LogInputs } from './source.js';

export type { Log } from './log.js';

const MOST_SKIPPED_NAMED = 10;
const MOST_WARNINGS = 40;
const USUAL_NAME =
  /(?:^|\/)((?:read[_ -]?me|licen[cs]e|copying|terms(?:[_ -]of[_ -]use)?|citation|changelog)(?:\.[a-z]+)?)$/i;

function checkJoin({ noted, warnings }: Draft, { input, matched, unmatched, isUsed }: JoinTable): void {
  if (matched === 0) {
    const remedy = 'Check that it writes the ids of its questions or students as the log does.';
    throw new InputError({ file: input.name, problem: 'no row of the log has a match in it', remedy });
  }
  if (!isUsed)
    warnings.push(
      `No column of ${input.name} is used. Name one with --columns or --group, under a name that the log lacks.`,
    );
  if (unmatched === 0 || !isUsed) return;
  noted['no-match-in-joined-table'] = (noted['no-match-in-joined-table'] ?? 0) + unmatched;
  warnings.push(
    `${input.name} has no match for ${counted(unmatched, 'row')} of the log, so its columns are blank there.`,
  );
}

/** Names the files that are not logs. Only the usual names are shared, since a document may be named after a student. */
function noteSkipped(draft: Draft, skipped: readonly string[]): void {
  if (skipped.length === 0) return;
  const usual = skipped.flatMap((path) => USUAL_NAME.exec(path)?.[1] ?? []);
  const others = skipped.length > usual.length ? [counted(skipped.length - usual.length, 'other file')] : [];
  const words = (names: readonly string[]) => `Skipped, as not logs: ${listed(names, MOST_SKIPPED_NAMED)}.`;
  draft.warn(words([...new Set(usual), ...others]), words(skipped));
}

/** The log with warnings that name no file of an archive, and no more of them than anyone would read. */
function withSharedWarnings(log: Log, reader: FileReader): Log {
  const { warnings } = log;
  const kept =
    warnings.length > MOST_WARNINGS
      ? [
          ...warnings.slice(0, MOST_WARNINGS / 2),
          `${counted(warnings.length - MOST_WARNINGS, 'more warning')} about single files.`,
          ...warnings.slice(-MOST_WARNINGS / 2),
        ]
      : warnings;
  const pairs = kept.map((warning) => [reader.forSharing(warning), log.unshared.get(warning) ?? warning] as const);
  return { ...log, warnings: pairs.map(([shared]) => shared), unshared: new Map(pairs) };
}

/** Reads and checks every file, once, and puts each student's rows in order. Only a search needs `CF (...)` factors. */
export async function readLog(
  inputs: LogInputs & { withFactors?: boolean },
  settings: Settings,
  { progress = () => {}, ...room }: Partial<Pick<Host, 'progress'>> & Room = {},
): Promise<Log> {
  const { logs, test = [], kcFile, join = [], withFactors = false } = inputs;
  const { encoding } = settings;
  if (logs.length === 0) throw new InputError({ problem: 'there is no log to read', remedy: 'Give at least one.' });
  checkLimit('files', logs.length + test.length);
  checkReadingSettings(settings);
  const draft = new Draft(settings, logs.length + test.length > 1, kcFile !== undefined, withFactors);
  const joins: JoinTable[] = [];
  const warn = (warning: string) => draft.warnings.push(warning);
  for (const source of join)
    joins.push(await readJoinTable(source, { encoding, warn, isKnown: knownColumnTest(settings) }));
  const reader = new FileReader(draft, joins, progress, new Foresight([...logs, ...test], room));
  try {
    for (const source of inNameOrder(logs)) await reader.read(source, false);
    reader.checkEmptyFiles();
    for (const source of inNameOrder(test)) await reader.read(source, true);
    for (const table of joins) checkJoin(draft, table);
    noteSkipped(draft, [...(inputs.skipped ?? []), ...reader.skipped]);
    const log = assemble(draft, [...reader.inputs, ...joins.map(({ input }) => input)]);
    const shared = withSharedWarnings(log, reader);
    return kcFile ? await withKcFile(shared, kcFile, encoding) : shared;
  } catch (error) {
    throw error instanceof InputError
      ? Object.assign(error, { shareableMessage: reader.forSharing(error.shareableMessage) })
      : error;
  }
}

import { group, max, sum } from 'd3-array';
import * as z from 'zod';
import { InputError } from '../../base/errors.js';
import type { Host } from '../../base/host.js';
import type { Settings } from '../../base/settings.js';
import { counted, whole } from '../../base/wording.js';
import { classLogs, someClasses } from '../../logs/classes.js';
import { LIMITS } from '../../logs/limits.js';
import { type Log, readLog } from '../../logs/read-log.js';
import type { LogInputs } from '../../logs/source.js';
import { fingerprint } from '../../result/batch/digest.js';
import type { BatchEntry } from '../../result/batch/index-schema.js';
import { inIndexOrder } from '../../result/batch/summarize.js';
import type { Prepared } from '../prepared.js';
import { prepareLog } from '../split.js';

/** What a batch must know of a log to plan its runs. It names classes of any size, so it is never shared. */
export const surveySchema = z.object({
  failure: z.string().nullable(),
  rows: z.int(),
  students: z.int(),
  classes: z
    .array(z.object({ name: z.string(), rows: z.int(), students: z.int().default(0) }))
    .describe('Empty without a class column. Rows with no class have the name ""'),
});

export type Survey = z.infer<typeof surveySchema>;

interface Surveyed {
  name: string;
  survey: Survey;
}

export interface GroupRun extends Pick<BatchEntry, 'name' | 'kind' | 'students'> {
  /** The values of the class column that it takes; null for all of its group's rows. */
  classes: string[] | null;
}

/** Logs that are read together, once, and the runs that they give. */
export interface Group<Listed> {
  logs: Listed[];
  settings: Settings;
  runs: GroupRun[];
  warnings: string[];
}

export interface BatchPlan<Listed> {
  /** The runs of single classes. */
  groups: Group<Listed>[];
  /** One run of all classes together. Under "each" it has no entry, and only a night's refit needs it. */
  pool: Group<Listed> | null;
  /** The logs that cannot be read. */
  failed: BatchEntry[];
}

/** Under "each" the pool is never evaluated, so nothing that only an evaluation needs may fail it. */
const ONLY_REFITTED = { foldBy: 'student', foldColumn: null, testSince: null, afm: false } as const;

const NO_CLASS = '(no class)';

function countClasses({ hasClassColumn, rows, classes }: Log): Survey['classes'] {
  if (!hasClassColumn || !rows.class) return [];
  const counts = ['', ...classes].map((name) => ({ name, rows: 0, students: 0 }));
  const lastStudent = new Int32Array(counts.length).fill(-1);
  for (let row = 0; row < rows.class.length; row++) {
    const at = rows.class[row] + 1;
    counts[at].rows++;
    if (lastStudent[at] !== rows.student[row]) counts[at].students++;
    lastStudent[at] = rows.student[row];
  }
  const found = counts.filter(({ rows }) => rows > 0);
  return found.some(({ name }) => name !== '') ? found : [];
}

export const surveyOf = (log: Log): Survey => ({
  failure: null,
  rows: log.rows.student.length,
  students: log.students.ids.length,
  classes: countClasses(log),
});

export const failedSurvey = (failure: string): Survey => ({ failure, rows: 0, students: 0, classes: [] });

/** Whether a log failed only for want of rows, as the export of a holiday does. */
export const isEmpty = ({ failure }: Survey): boolean => failure?.includes('has a header and no rows') ?? false;

/** Reads one log, with any joined tables, for its survey. Want of memory says nothing of the log, and is thrown. */
export async function surveyLog(inputs: LogInputs, settings: Settings, host?: Host): Promise<Survey> {
  try {
    return surveyOf(await readLog(inputs, classSettings(settings), host));
  } catch (error) {
    if (error instanceof InputError && error.details.limit !== 'memory') return failedSurvey(error.shareableMessage);
    throw error;
  }
}

/** The settings of one class's own run, which gives the same result as that log evaluated by itself. */
export function classSettings(settings: Settings): Settings {
  // Beside a pooled run, folds by class are meant for the pool: one class cannot be dealt into folds.
  const foldBy = settings.classes === 'both' && settings.foldBy === 'class' ? 'student' : settings.foldBy;
  return { ...settings, classes: 'merged', foldBy };
}

/** Parts the logs into sets that share no class, by union-find. */
function linkByClass<Listed extends Surveyed>(logs: readonly Listed[]): Listed[][] {
  const parent = logs.map((_, at) => at);
  const rootOf = (start: number) => {
    let at = start;
    while (parent[at] !== at) at = parent[at] = parent[parent[at]];
    return at;
  };
  const firstWith = new Map<string, number>();
  for (const [at, { survey }] of logs.entries()) {
    for (const { name } of survey.classes) {
      if (!firstWith.has(name)) firstWith.set(name, at);
      parent[rootOf(at)] = rootOf(firstWith.get(name) ?? at);
    }
  }
  return [...group(logs, (_, at) => rootOf(at)).values()];
}

/** The classes of some linked logs. A lone log of one class, or with no class column, is named as its file is. */
function classesOf(logs: readonly Surveyed[]): (GroupRun & { rows: number })[] {
  const [{ name, survey }] = logs;
  if (logs.length === 1 && survey.classes.length <= 1)
    return [{ name, kind: 'log', classes: null, students: survey.students, rows: survey.rows }];
  const byName = group(
    logs.flatMap((log) => log.survey.classes),
    (found) => found.name,
  );
  return inIndexOrder(
    [...byName].map(([value, found]) => ({
      name: value || NO_CLASS,
      kind: 'log' as const,
      classes: [value],
      students: max(found, ({ students }) => students),
      rows: sum(found, ({ rows }) => rows),
    })),
  );
}

/**
 * The pool of every class, or of as many whole classes as have `mostRows` between them. They are drawn in the order of
 * a hash of the seed and their names, so the sample hardly changes from night to night.
 */
function planPool<Listed extends Surveyed>(linked: Listed[][], settings: Settings, mostRows: number): Group<Listed> {
  const all = linked.flatMap((logs) =>
    classesOf(logs).map((run) => ({ ...run, logs, lot: fingerprint(settings.seed, run.name) })),
  );
  let rows = 0;
  const drawn = all
    .toSorted((a, b) => (a.lot < b.lot ? -1 : 1))
    .filter((run, at) => {
      rows += run.rows;
      return at === 0 || rows <= mostRows;
    });
  const chosen = new Set(drawn.map((run) => run.logs));
  const [logs, offered] = [[...chosen].flat(), all.filter((run) => chosen.has(run.logs))];
  const valuesOf = ({ classes, logs: [log] }: (typeof all)[number]) =>
    classes ?? [log.survey.classes[0]?.name ?? log.name];
  const sampled = `All ${counted(all.length, 'class', 'classes')} would not fit in memory, so the pool is a sample of ${whole(drawn.length)}, drawn whole by the seed.`;
  return {
    logs: inIndexOrder(logs),
    settings: { ...settings, classes: 'pooled', ...(settings.classes === 'each' && ONLY_REFITTED) },
    runs: [{ name: 'pooled', kind: 'pooled', classes: offered.length > drawn.length ? drawn.flatMap(valuesOf) : null }],
    warnings: drawn.length < all.length ? [sampled] : [],
  };
}

/** Roughly what a row of a pool takes at its peak, from reading to the last stage. */
const BYTES_A_ROW = 300;

/** The most rows that a pool may have in this many bytes of memory. */
export const rowsThatFit = (memory = Number.POSITIVE_INFINITY): number =>
  Math.min(LIMITS.rows.most, memory / BYTES_A_ROW);

const failedEntry = ({ name, survey }: Surveyed): BatchEntry => ({
  ...{ name, kind: 'log', link: null, digest: null },
  ...{ failure: survey.failure, leftOut: [] },
});

/** The runs that `settings.classes` asks for. A class column decides the classes; a log without one is a class. */
export function planBatch<Listed extends Surveyed>(
  given: readonly Listed[],
  settings: Settings,
  mostPooledRows = Number.POSITIVE_INFINITY,
): BatchPlan<Listed> {
  const sorted = inIndexOrder(given);
  const logs = sorted.filter(({ survey }) => survey.failure === null);
  const linked = linkByClass(logs);
  // Where a log is a class, an empty one has failed. Where it is a day, nothing happened on it.
  const areDays = linked.some((some) => some.length > 1 || some[0].survey.classes.length > 1);
  const failed = sorted
    .filter(({ survey }) => survey.failure !== null && !(areDays && isEmpty(survey)))
    .map(failedEntry);
  if (logs.length === 0) return { groups: [], pool: null, failed };
  if (settings.classes === 'merged') {
    const run: GroupRun =
      given.length === 1
        ? { name: logs[0].name, kind: 'log', classes: null }
        : { name: 'merged', kind: 'pooled', classes: null };
    return { groups: [], pool: { logs, settings, runs: [run], warnings: leftOutWarnings(failed) }, failed };
  }
  const own = classSettings(settings);
  const groupOf = (some: Listed[]) => ({
    logs: some,
    settings: own,
    runs: classesOf(some).map(({ rows: _, ...run }) => run),
    warnings: [],
  });
  const pool = planPool(linked, settings, mostPooledRows);
  return {
    groups: settings.classes === 'pooled' ? [] : linked.map(groupOf),
    pool: { ...pool, warnings: [...leftOutWarnings(failed), ...pool.warnings] },
    failed,
  };
}

const leftOutWarnings = ({ length }: BatchEntry[]) =>
  length > 0 ? [`Left out, as unreadable: ${counted(length, 'log')}. The index says why.`] : [];

/** Gives a function that prepares each run of a group from its logs, read as one. */
export function preparerOf(
  { settings, warnings }: Omit<Group<unknown>, 'logs'>,
  log: Log,
): (run: GroupRun) => Prepared {
  let byName: Map<string, { take(): Log }> | undefined;
  const take = (classes: string[]) => {
    byName ??= new Map(classLogs(log).map((found) => [found.name, found]));
    return (classes.length === 1 && byName.get(classes[0])?.take()) || someClasses(log, classes);
  };
  return ({ classes }) => {
    try {
      const prepared = prepareLog(classes ? take(classes) : log, settings);
      return { ...prepared, warnings: [...warnings, ...prepared.warnings] };
    } catch (error) {
      // The fault lies with the class, and the names of its files may be those of students.
      const isOfClass = error instanceof InputError && (classes !== null || log.files.length > 1);
      throw isOfClass ? new InputError({ ...error.details, file: undefined }) : error;
    }
  };
}

/** Reads a group's logs once. The function that it gives throws an InputError for a run that cannot be evaluated. */
export const readGroup = async (group: Omit<Group<unknown>, 'logs'>, inputs: LogInputs, host?: Host) =>
  preparerOf(group, await readLog(inputs, group.settings, host));

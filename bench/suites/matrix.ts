import { MODELS } from '../../shared/models/registry.js';
import { COMMANDS, evaluate, monitor } from '../commands.js';
import { type BenchLog, NO_DATA, ONE_CLASS, realLogs } from '../logs.js';
import { lastResult } from '../scratch.js';
import { metric, type Suite, seconds } from '../suite.js';

const BAD_INPUT = 2;

/** Not every log can serve every job: a search needs named questions, and SOA needs hints. */
function unlessRefused(cell: () => string): string {
  try {
    return cell();
  } catch (error) {
    if (error instanceof Error && error.cause === BAD_INPUT) return 'unsupported';
    throw error;
  }
}

/** A suite of one table, with a row for each name and a column for each log. */
const byLog = (caption: string, corner: string, names: string[], column: (log: BenchLog) => string[]): Suite =>
  function* ({ full }) {
    const logs = [ONE_CLASS, ...(full ? realLogs() : [])];
    if (full && logs.length === 1) yield NO_DATA;
    const columns = logs.map(column);
    yield {
      caption,
      header: [corner, ...logs.map(({ name }) => name)],
      rows: names.map((name, row) => [`\`${name}\``, ...columns.map((cells) => cells[row])]),
    };
  };

const EVERY_COMMAND = { ...COMMANDS, monitor };

export const commands = byLog('CPU seconds for every command.', 'Command', Object.keys(EVERY_COMMAND), ({ paths }) =>
  Object.values(EVERY_COMMAND).map((command) => unlessRefused(() => seconds(command(paths).cpu))),
);

const MODEL_IDS = MODELS.map(({ id }) => id);

function modelCell({ paths }: BenchLog, id: string): string {
  const { cpu } = evaluate(paths, '--models', id, '--no-afm');
  return `${seconds(cpu)} s, ${metric(lastResult().models[id].metrics.pooled.auc)}`;
}

export const models = byLog(
  'CPU time and pooled AUC for every model: `nextcorrect evaluate LOG --models MODEL --no-afm`.',
  'Model',
  MODEL_IDS,
  (log) => MODEL_IDS.map((id) => unlessRefused(() => modelCell(log, id))),
);

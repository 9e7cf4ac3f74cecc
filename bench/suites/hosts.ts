import { MODELS } from '../../shared/models/registry.js';
import { SIMULATED_FORMATS } from '../../shared/simulate/choices.js';
import { evaluate } from '../commands.js';
import { driver } from '../driver.js';
import { throughLambda } from '../lambda.js';
import { type BenchLog, CONTAINERS, ONE_CLASS, realLogs, repacked, simulated } from '../logs.js';
import { projectPath } from '../measure.js';
import { OUT } from '../scratch.js';
import { type Suite, timeAndMemory, whole } from '../suite.js';

const HEADER = ['Command line', 'Library', 'Lambda handlers'];
const METHOD =
  'CPU time and peak memory on one thread. For Lambda, the time is the sum over the splitter, the workers and the aggregator, with one cold start each, and leaves out the local S3 and SQS server.';

/** The default job, or one model with no AFM, through each interface. */
async function row({ name, paths }: BenchLog, model?: string): Promise<string[]> {
  const flags = model ? ['--models', model, '--no-afm'] : [];
  const options = JSON.stringify(model ? { models: [model], afm: false } : {});
  const costs = [
    evaluate(paths, '--threads', '1', ...flags),
    driver('library', projectPath('dist/index.js'), OUT, options, ...paths),
    await throughLambda([...paths, ...flags]),
  ];
  return [name, ...costs.map(({ cpu, megabytes }) => timeAndMemory(cpu, megabytes))];
}

export const hosts: Suite = async function* ({ full, steps = full ? 500_000 : 20_000 }) {
  const rows = [];
  for (const log of [ONE_CLASS, ...(full ? realLogs() : [])]) rows.push(await row(log));
  for (const format of SIMULATED_FORMATS) {
    rows.push(await row({ name: `Simulated ${format}, ${whole(steps)} steps`, paths: [simulated({ format, steps })] }));
  }
  yield { caption: `The default job: ${METHOD}`, header: ['Log', ...HEADER], rows };
};

export const hostsByContainer: Suite = async function* ({ full, steps = full ? 300_000 : 5000 }) {
  const path = simulated({ format: 'problem-log', steps });
  const rows = [];
  for (const ending of Object.keys(CONTAINERS) as (keyof typeof CONTAINERS)[])
    rows.push(await row({ name: ending, paths: [repacked(path, ending)] }));
  yield { caption: `The default job on ${whole(steps)} steps: ${METHOD}`, header: ['Container', ...HEADER], rows };
};

export const hostsByModel: Suite = async function* ({ full, steps = full ? 300_000 : 5000 }) {
  const paths = [simulated({ steps })];
  const rows = [];
  for (const { id } of MODELS) rows.push(await row({ name: `\`${id}\``, paths }, id));
  yield { caption: `Each model on ${whole(steps)} steps: ${METHOD}`, header: ['Model', ...HEADER], rows };
};

import { evaluate } from '../commands.js';
import { wholeFit } from '../driver.js';
import { type BenchLog, LARGE_LOGS, NO_DATA, realLogs, simulated } from '../logs.js';
import { medianCpu } from '../measure.js';
import { absentPeers, peerPath } from '../peers/installed.js';
import { runPyBkt, runPyBktVariant, runStandardBkt, type TracerRun } from '../peers/knowledge-tracers.js';
import { type PooledScores, peerSteps } from '../peers/steps.js';
import { lastResult } from '../scratch.js';
import { metric, type Suite, seconds, times, whole } from '../suite.js';

const FLAGS = ['--no-afm', '--threads', '1'];
const RUNNERS = [
  ['pyBKT', runPyBkt],
  ['standard-bkt', runStandardBkt],
] as const;

const VARIANTS = { 'kt-item': 'multigs', 'kt-learn': 'multilearn', 'kt-student': 'multiprior' };

function crossValidate(model: string, { paths }: BenchLog, runs: number, score: string) {
  const cost = medianCpu(runs, () => evaluate(paths, '--models', model, '--score', score, ...FLAGS));
  return { ...cost, ...lastResult().models[model].metrics.pooled };
}

const scores = ({ cpu, auc, rmse }: PooledScores & { cpu: number }) => [seconds(cpu), metric(auc), metric(rmse)];

const cells = (log: BenchLog, run: TracerRun) => [
  log.name,
  run.name,
  ...scores(run),
  whole(run.logLikelihood),
  whole(run.megabytes),
];

export const kt: Suite = async function* ({ runs, steps = 100_000 }) {
  const logs: BenchLog[] = realLogs(LARGE_LOGS);
  if (logs.length === 0) {
    yield NO_DATA;
    logs.push({ name: `${whole(steps)} simulated steps`, paths: [simulated({ steps })] });
  }
  yield* absentPeers('pyBKT', 'standard-bkt');
  const rows: string[][] = [];
  for (const log of logs) {
    const ours = ['kt', 'kt-free'].map((model) => ({
      name: `\`${model}\``,
      ...crossValidate(model, log, runs, 'all'),
      logLikelihood: wholeFit(model, log.paths).logLikelihood,
    }));
    const cleaned = await peerSteps(log.paths);
    const onSteps = crossValidate('kt', { ...log, paths: [cleaned.file] }, runs, 'all');
    ours.push({
      ...onSteps,
      logLikelihood: wholeFit('kt', [cleaned.file]).logLikelihood,
      name: "`kt`, on the peers' steps",
    });
    rows.push(...ours.map((run) => cells(log, run)));
    for (const [peer, run] of RUNNERS) {
      const path = peerPath(peer);
      if (!path) continue;
      const theirs = run(path, cleaned);
      rows.push([...cells(log, theirs), times(theirs.cpu / ours[0].cpu)]);
    }
  }
  yield {
    caption: `Six-fold Knowledge Tracing: \`nextcorrect evaluate LOG --models kt --score all ${FLAGS.join(' ')}\`. AUC and RMSE are pooled over the held-out steps; the log-likelihood is of a fit to the whole log.`,
    header: ['Log', 'Tool', 'CPU s', 'AUC', 'RMSE', 'Log-likelihood', 'Peak MB', 'Our speed-up'],
    rows,
  };
};

export const ktVariants: Suite = async function* ({ runs }) {
  const python = peerPath('pyBKT');
  const [log] = realLogs(['ASSISTments 2009']);
  if (!log) return yield NO_DATA;
  yield* absentPeers('pyBKT');
  const rows: string[][] = [];
  for (const [model, variant] of Object.entries(VARIANTS)) {
    const ours = crossValidate(model, log, runs, 'pairs');
    rows.push([`\`${model}\``, ...scores(ours)]);
    if (!python) continue;
    const theirs = runPyBktVariant(python, await peerSteps(log.paths), variant);
    rows.push([`pyBKT \`${variant}\``, ...scores(theirs), times(theirs.cpu / ours.cpu)]);
  }
  yield {
    caption: `The variants on ${log.name}, in six folds with \`--score pairs\`: our whole process beside pyBKT's fits alone, whose parameters we ran through the standard update.`,
    header: ['Tool', 'CPU s', 'AUC', 'RMSE', 'Our speed-up'],
    rows,
  };
};

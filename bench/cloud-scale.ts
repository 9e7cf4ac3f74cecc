// Measures the built bundles on the local cloud, for the figures of docs/cloud.md. 0 skips a part.
//   npx tsx bench/cloud-scale.ts [--steps 6000000] [--log FILE] [--classes 200] [--memory 3008] [--folder DIR]
// The large log needs 10 GB of memory. --folder keeps the buckets on disk, where an object can have up to 2 GB: 10,000
// classes need it, and fill 40 GB.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { parseArgs } from 'node:util';
import { Upload } from '@aws-sdk/lib-storage';
import { findStack } from '../cli/cloud/stack.js';
import { findWork } from '../cli/cloud/targets.js';
import { statusOf } from '../cli/cloud/work.js';
import { wholeNumber } from '../cli/options.js';
import { startLocalCloud } from '../emulator/cloud.js';
import { startFauxqs } from '../emulator/fauxqs.js';
import { functionsOf } from '../emulator/functions.js';
import { mostPooledRows } from '../functions/lambda/memory.js';
import { estimateCost } from '../functions/runs/run-report.js';
import { DEFAULT_STACK_NAME } from '../functions/stack-outputs.js';
import { parseProps } from '../infra/props.js';
import { parseSettings } from '../shared/base/settings.js';
import { oneDecimal, whole } from '../shared/base/wording.js';
import { textTable } from '../shared/report/export/text.js';
import { simulateClasses, simulateLog } from '../shared/simulate/simulate.js';

/** Assumed, not measured: Lambda bills a function while it waits for S3 or SQS, here for one request at a time. */
const SECONDS_A_REQUEST = 0.03;
const BYTES_A_SECOND = 60e6;
/** The size of ASSISTments 2012. Its rows are longer than simulated ones, by `padding` bytes. */
const ASSISTMENTS = { steps: 6_000_000, stepsAStudent: 130, skills: 265, padding: 85 };
const CLASS = { students: 30, steps: 5000 };
/** The share of a class's rows that comes on the second night. */
const NEW_SHARE = 0.02;

const { values: flags } = parseArgs({
  options: {
    steps: { type: 'string', default: String(ASSISTMENTS.steps) },
    log: { type: 'string' },
    classes: { type: 'string', default: '200' },
    memory: { type: 'string', default: '3008' },
    folder: { type: 'string' },
  },
});

const newTally = () => ({ calls: 0, seconds: 0, slowest: 0, peakMemoryMb: 0, s3Writes: 0, s3Reads: 0, sqs: 0 });
const tallies = new Map<string, ReturnType<typeof newTally>>();
const tallyOf = (name: string) => tallies.get(name) ?? tallies.set(name, newTally()).get(name) ?? newTally();

const props = parseProps({ memoryMb: wholeNumber(flags.memory) });
const cloud = await startLocalCloud({
  props,
  copies: 1,
  startServer: () => startFauxqs({ folder: flags.folder }),
  onAccess({ name, action }) {
    tallyOf(name)[action === 's3:GetObject' ? 's3Reads' : action.startsWith('s3:') ? 's3Writes' : 'sqs']++;
  },
  onInvocation({ name, usage, error }) {
    if (!usage || error) throw new Error(`${name}: ${error}`);
    const tally = tallyOf(name);
    tally.calls++;
    tally.seconds += usage.cpuSeconds;
    tally.slowest = Math.max(tally.slowest, usage.cpuSeconds);
    tally.peakMemoryMb = Math.max(tally.peakMemoryMb, usage.peakMemoryMb);
  },
});
const stack = await findStack({ stack: DEFAULT_STACK_NAME });

async function put(Key: string, pieces: Iterable<string> | Readable): Promise<number> {
  await new Upload({ client: stack.s3, params: { Bucket: stack.logs.name, Key, Body: Readable.from(pieces) } }).done();
  return (await stack.logs.head(Key))?.bytes ?? 0;
}

/** Waits for the work, and prints what each function took. Gives the billed seconds of the busiest. */
async function report(title: string, target: string, bytesRead: number) {
  await cloud.idle();
  const status = statusOf(await findWork(stack, target));
  if (status.state !== 'succeeded' || ('failedRuns' in status && status.failedRuns)) {
    throw new Error(`${title}: ${status.failure?.message ?? 'a run did not succeed'}`);
  }
  const stages = functionsOf(cloud.deployment, cloud.endpoint)
    .map(({ name, memoryMb }) => ({ name, memoryMb, ...tallyOf(name) }))
    .filter(({ calls }) => calls > 0)
    .map((stage) => {
      const { name, calls, memoryMb, peakMemoryMb, s3Reads, s3Writes, sqs } = stage;
      const waiting =
        (s3Reads + s3Writes + sqs) * SECONDS_A_REQUEST + (name === 'splitter' ? bytesRead / BYTES_A_SECOND : 0);
      const billed = stage.seconds + waiting;
      const requests = { s3Reads: s3Reads / calls, s3Writes: s3Writes / calls, sqs: sqs / calls };
      return {
        ...stage,
        billed,
        cost: calls * estimateCost({ seconds: billed / calls, memoryMb, peakMemoryMb, requests }),
      };
    });
  tallies.clear();
  const rows = stages.map(({ name, calls, seconds, slowest, peakMemoryMb, s3Reads, s3Writes, sqs, cost }) => [
    name,
    calls,
    seconds,
    slowest,
    peakMemoryMb,
    s3Reads + s3Writes + sqs,
    cost,
  ]);
  const formats = {
    calls: whole,
    'CPU s': oneDecimal,
    slowest: oneDecimal,
    'peak MB': whole,
    requests: whole,
    USD: (usd: number) => usd.toFixed(5),
  };
  const columns = [
    { title: 'function' },
    ...Object.entries(formats).map(([name, format]) => ({ title: name, format })),
  ];
  const cost = stages.reduce((sum, stage) => sum + stage.cost, 0);
  console.log(`\n${title}: $${cost.toFixed(4)}\n${textTable({ columns, rows })}`);
  return Math.max(...stages.map(({ billed }) => billed));
}

/** Lengthens the YAML in each row's `actions` cell with a comment. */
function* padded(log: Iterable<string>): Generator<string> {
  for (const piece of log) yield piece.replaceAll('"--- ', `"--- ${'#'.repeat(ASSISTMENTS.padding)}`);
}

/** A simulated log as wide as ASSISTments 2012, or the file of --log. */
async function measureLargeLog(steps: number): Promise<void> {
  const plan = { steps, students: Math.ceil(steps / ASSISTMENTS.stepsAStudent), skills: ASSISTMENTS.skills };
  const log = flags.log ? createReadStream(flags.log) : padded(simulateLog({ format: 'assistments-2012', ...plan }));
  const bytes = await put('logs/large.csv', log);
  await report(`${flags.log ?? `${whole(steps)} steps`}, ${(bytes / 1e9).toFixed(2)} GB`, 'large.csv', bytes);
}

/** Three default nights: a first, one on which every class has new steps, and one on which none has. */
async function measureNights(classes: number): Promise<void> {
  const files = simulateClasses({ students: classes * CLASS.students, steps: classes * CLASS.steps });
  const size = { bytes: 0, rows: 0 };
  for (const [day, title] of ['the first', 'all changed', 'none changed'].entries()) {
    let bytes = 0;
    for (const file of day < 2 ? files : []) {
      const rows = [...file.content()].join('').split(/(?<=\n)/);
      if (day === 1) size.rows += rows.length;
      bytes += await put(`classes/${file.name}`, [
        rows.slice(0, day ? undefined : -Math.ceil(NEW_SHARE * rows.length)).join(''),
      ]);
    }
    if (day === 1) size.bytes = bytes;
    await cloud.fireSchedules(new Date(Date.UTC(2030, 0, 1 + day)));
    // A changed log is read for its survey, its own run, the pool and the refit.
    const busiest = await report(`A night of ${whole(classes)} classes, ${title}`, 'classes/', 4 * bytes);
    const minutes = [props.maxConcurrency, 20].map(
      (copies) => `${oneDecimal(busiest / copies / 60)} minutes at ${copies} copies`,
    );
    console.log(`About ${minutes.join(', or ')}.`);
  }
  console.log(
    `The pool takes up to ${whole(mostPooledRows({ memoryMb: props.memoryMb, seconds: props.timeoutSeconds }, parseSettings(), size.bytes / size.rows) / (size.rows / classes))} such classes.`,
  );
}

try {
  // The nights come first, since peak memory never falls.
  if (wholeNumber(flags.classes) > 0) await measureNights(Number(flags.classes));
  if (wholeNumber(flags.steps) > 0) await measureLargeLog(Number(flags.steps));
} finally {
  await cloud.stop();
}

import { Argument, program } from 'commander';
import { positiveNumber } from '../cli/options.js';
import { messageOf } from '../shared/base/errors.js';
import { diagnosis } from './calibration/diagnosis.js';
import { monitorSuite } from './calibration/monitor.js';
import { problems } from './calibration/problems.js';
import { kcModelAdvice } from './calibration/search.js';
import { verdictSuite } from './calibration/verdict.js';
import { describeMachine, updatePage } from './page.js';
import { markdown, type Scale, type Suite } from './suite.js';
import { largeAfm, search } from './suites/afm.js';
import { attribution } from './suites/attribution.js';
import { hosts, hostsByContainer, hostsByModel } from './suites/hosts.js';
import { kt, ktVariants } from './suites/kt.js';
import { large } from './suites/large.js';
import { commands, models } from './suites/matrix.js';
import { reading } from './suites/reading.js';
import { bestLr, regressions } from './suites/regressions.js';
import { rivals } from './suites/rivals.js';
import { scaling } from './suites/scaling.js';
import { startup } from './suites/startup.js';
import { threads } from './suites/threads.js';

const CALIBRATION = {
  verdict: verdictSuite,
  diagnosis,
  problems,
  'kc-model-advice': kcModelAdvice,
  monitor: monitorSuite,
};
const SUITES: Record<string, Suite> = {
  startup,
  kt,
  'kt-variants': ktVariants,
  regressions,
  'best-lr': bestLr,
  rivals,
  search,
  'large-afm': largeAfm,
  large,
  reading,
  commands,
  models,
  hosts,
  'hosts-by-container': hostsByContainer,
  'hosts-by-model': hostsByModel,
  threads,
  scaling,
  attribution,
  ...CALIBRATION,
};
const QUICK_SUITES = ['startup', 'kt', 'reading', 'commands', 'models', 'attribution', ...Object.keys(CALIBRATION)];

/** Prints each table as soon as it is measured, and gives them all. */
async function runSuite(name: string, scale: Scale): Promise<string> {
  const began = performance.now();
  const blocks: string[] = [];
  console.log(`## ${name}\n`);
  for await (const output of SUITES[name](scale)) {
    if (typeof output !== 'string' && output.rows.length === 0) continue;
    blocks.push(typeof output === 'string' ? output : markdown(output));
    console.log(`${blocks.at(-1)}\n`);
  }
  console.error(`${name} took ${Math.round((performance.now() - began) / 1000)} s\n`);
  return blocks.join('\n\n');
}

async function run(chosen: string[], options: { full?: boolean; steps?: number; write?: boolean }): Promise<void> {
  const { full = false, steps, write } = options;
  const names = chosen.length > 0 ? chosen : full ? Object.keys(SUITES) : QUICK_SUITES;
  console.log(`${describeMachine()}\n`);
  for (const name of names) {
    try {
      const text = await runSuite(name, { full, runs: full ? 3 : 1, steps });
      if (write) updatePage({ machine: describeMachine(), [name]: text });
    } catch (error) {
      console.error(`${name} failed: ${messageOf(error)}\n`);
      process.exitCode = 1;
    }
  }
}

await program
  .name('npm run bench --')
  .description('Time the built command line, beside any peers, and print Markdown tables. See docs/benchmarks.md.')
  .addArgument(new Argument('[suite...]', `default: ${QUICK_SUITES.join(', ')}`).choices(Object.keys(SUITES)))
  .option('--full', 'use the sizes and repeats of the published figures; with no suite named, run them all')
  .option(
    '--steps <n>',
    'the size of the simulated log in kt, large and the suites of hosts, and of the smallest in scaling',
    positiveNumber,
  )
  .option('--write', "put each suite's tables into docs/benchmarks.md")
  .action(run)
  .parseAsync();

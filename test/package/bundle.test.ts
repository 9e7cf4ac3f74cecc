import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONTAINERS } from '../../bench/logs.js';
import { simulateLog } from '../../shared/simulate/simulate.js';
import { newFolder } from '../support/command.js';

const LIBRARY = new URL('../../dist/index.js', import.meta.url);

/** Runs a script as `node --eval` does, whose flags a thread would inherit, and gives what it prints. */
const printed = (script) =>
  execFileSync(
    process.execPath,
    ['--input-type=module', '--eval', `import { evaluate, read } from '${LIBRARY}'; console.log(${script});`],
    { encoding: 'utf8' },
  ).trim();

// Large enough for a library to turn to a thread of its own.
const csv = [...simulateLog({ format: 'problem-log', steps: 5000 })].join('');

test.each(Object.keys(CONTAINERS))('the built library reads every step of a .%s file', (ending) => {
  const path = join(newFolder(), `log.${ending}`);
  writeFileSync(path, CONTAINERS[ending](csv));
  expect(printed(`(await read(${JSON.stringify(path)})).ledger.steps`)).toBe('5000');
});

test('the built library starts its threads', () => {
  expect(printed(`(await evaluate('examples/class-log.csv', { threads: 2 })).result.ledger.steps`)).toBe('5000');
});

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import pMap from 'p-map';
import { describe, expect, it } from 'vitest';
import { batchIdOf } from '../../functions/batches/manifest.js';
import {
  countEndedRuns,
  pinLogs,
  readBatchStatus,
  readLastNight,
  readLatest,
  readRunStatus,
  startBatch,
} from '../../functions/client.js';
import { mostPooledRows } from '../../functions/lambda/memory.js';
import { parseSettings } from '../../shared/base/settings.js';
import { parseIndex } from '../../shared/result/batch/index-schema.js';
import { dayRows, HEADER } from '../monitor/school.js';
import { newFolder, nextcorrect } from '../support/command.js';
import { deliver, drain, enqueue, receive, release } from './support/deliver.js';
import { AWKWARD_NAME, BAD_LOG, SECRET_CELL, TINY_SETTINGS, tinyLog } from './support/logs.js';
import { kill } from './support/network.js';
import { useStack } from './support/stack.js';

const stack = await useStack(TINY_SETTINGS);

const putAll = (logs, prefix = 'classes/') =>
  pMap(Object.entries(logs), ([name, content]) => stack.put(prefix + name, content), { concurrency: 8 });
const readIndex = async (batchId) => parseIndex(await stack.text(`batches/${batchId}/index.json`));
const resultOf = (batchId, { link }) => stack.text(posix.join('batches', batchId, link, 'result.json'));
const start = async (classes, name = 'rerun') =>
  startBatch(stack.logs, name, { ...(await pinLogs(stack.logs, 'classes')), settings: { ...TINY_SETTINGS, classes } });
const writesTo = (ending) => stack.calls.filter(({ action, key }) => action === 's3:PutObject' && key.endsWith(ending));

/** How many runs were prepared while the queues emptied. */
async function splitsInDrain(options) {
  const before = writesTo('/prepared').length;
  await drain(stack, options);
  return writesTo('/prepared').length - before;
}

async function night(day, options) {
  await stack.startNight(day);
  const drained = await drain(stack, options);
  const last = await readLastNight(stack.results, 'classes/');
  return { ...drained, batchId: last?.batchId, index: last && (await readIndex(last.batchId)) };
}

function commandLine(logs, settings) {
  const cwd = newFolder();
  mkdirSync(join(cwd, 'classes'));
  for (const [name, content] of Object.entries(logs)) writeFileSync(join(cwd, 'classes', name), content);
  writeFileSync(join(cwd, 'settings.json'), JSON.stringify(settings));
  nextcorrect(['evaluate', 'classes', '--config', 'settings.json', '--out', 'out'], { cwd });
  return (...path) => readFileSync(join(cwd, 'out', ...path), 'utf8');
}

describe('a batch', () => {
  it("reports a bad and a tiny class, and gives the command line's results for the rest and the pool", async () => {
    const logs = {
      [AWKWARD_NAME]: tinyLog(1),
      'b.csv': tinyLog(2),
      'bad.csv': BAD_LOG,
      'tiny.csv': tinyLog(3, { students: 1 }),
    };
    await putAll(logs);
    const batchId = await start('both');
    await drain(stack);
    const index = await readIndex(batchId);
    expect(await readBatchStatus(stack.results, batchId)).toMatchObject({ state: 'succeeded', runs: 5, failedRuns: 2 });
    expect(index.entries.map(({ digest }) => digest?.students)).toEqual([5, 5, undefined, undefined, 11]);
    const local = commandLine(logs, { ...TINY_SETTINGS, classes: 'both' });
    const localIndex = parseIndex(local('index.json'));
    expect(index.summary).toEqual(localIndex.summary);
    expect(index.entries.map(({ failure }) => failure)).toEqual(localIndex.entries.map(({ failure }) => failure));
    expect((await readBatchStatus(stack.results, batchId)).withheld).toMatchObject([
      { standIn: index.entries[2].name, name: 'bad.csv' },
      { standIn: index.entries[3].name, name: 'tiny.csv' },
    ]);
    for (const at of [0, 1, 4]) {
      expect(await resultOf(batchId, index.entries[at])).toBe(
        local(decodeURIComponent(localIndex.entries[at].link), 'result.json'),
      );
    }
    expect(stack.notices).toMatchObject([{ Subject: 'nextcorrect: 2 findings in 4 classes' }]);
    expect(JSON.stringify([index, stack.notices, stack.printed, stack.sent])).not.toContain(SECRET_CELL);
  });

  it('pools the rest when one log is missing, one has another ETag and one in a subfolder is bad', async () => {
    await putAll({ 'a.csv': tinyLog(1), 'b.csv': tinyLog(2), 'c.csv': tinyLog(3), 'sub/bad.csv': BAD_LOG });
    const { prefix, logs } = await pinLogs(stack.logs, 'classes/');
    const mistyped = [...logs.with(2, { name: 'c.csv', etag: 'abc' }), { name: 'dd.csv', etag: 'abc' }];
    const batchId = await startBatch(stack.logs, 'm', {
      prefix,
      logs: mistyped,
      settings: { ...TINY_SETTINGS, classes: 'pooled' },
    });
    await drain(stack);
    const { entries } = await readIndex(batchId);
    expect(entries.at(-1)).toMatchObject({ name: 'pooled', failure: null, digest: { students: 10 } });
    expect(JSON.stringify([entries, stack.notices])).not.toMatch(/bad\.csv|pooled failed/);
    const { failed } = await readBatchStatus(stack.results, batchId);
    const failures = await pMap(failed, async ({ name, runId }) => [
      name,
      (await readRunStatus(stack.results, runId)).failure,
    ]);
    expect(Object.fromEntries(failures)).toMatchObject({
      'c.csv': { cause: 'log-changed', message: expect.stringContaining('the ETag is mistyped') },
      'dd.csv': { cause: 'log-missing', message: expect.stringContaining('holds no key "classes/dd.csv"') },
      'sub/bad.csv': { cause: 'input' },
    });
  });

  it('pools the rest when a log vanishes meanwhile, and pools them all once it is back', async () => {
    await putAll({ 'a.csv': tinyLog(1), 'b.csv': tinyLog(2), 'c.csv': tinyLog(3) });
    const first = await start('pooled', 'first');
    const { held } = await drain(stack, { hold: ({ kind }) => kind === 'parcel' });
    await stack.remove('classes/c.csv');
    await release(stack, held);
    expect((await readIndex(first)).entries).toMatchObject([
      { failure: null, digest: { students: 10 }, leftOut: [expect.stringContaining('1 log')] },
    ]);
    await putAll({ 'c.csv': tinyLog(3) });
    const second = await start('pooled', 'second');
    await drain(stack);
    expect((await readIndex(second)).entries).toMatchObject([{ digest: { students: 15 }, leftOut: [] }]);
  });

  it('pools a sample of whole classes when they would not all fit, and says so', async () => {
    const classLog = (seed) => tinyLog(seed, { steps: 1500 });
    await putAll(Object.fromEntries([1, 2, 3, 4].map((seed) => [`${seed}.csv`, classLog(seed)])));
    const rows = classLog(1).split('\n').length;
    stack.functions.splitter.memoryMb = [...Array(3000).keys()].find(
      (memoryMb) => mostPooledRows({ memoryMb, seconds: 900 }, parseSettings(TINY_SETTINGS), 100) > 1.5 * rows,
    );
    const batchId = await start('pooled');
    await drain(stack).finally(() => {
      stack.functions.splitter.memoryMb = 3008;
    });
    const [pool] = (await readIndex(batchId)).entries;
    const { data, ledger, warnings } = JSON.parse(await resultOf(batchId, pool));
    expect(data.classes).toBeLessThan(4);
    expect([data.students, ledger.steps]).toEqual([5 * data.classes, 1500 * data.classes]);
    expect(warnings[0]).toContain(`a sample of ${data.classes}`);
  });

  it('merges its logs into one run by default, as the command line does', async () => {
    const logs = { 'a.csv': tinyLog(1), 'b.csv': tinyLog(2) };
    await putAll(logs);
    const batchId = await start('merged');
    await drain(stack);
    const { entries } = await readIndex(batchId);
    expect(await resultOf(batchId, entries[0])).toBe(commandLine(logs, TINY_SETTINGS)('result.json'));
  });

  it('shares a run that is under way with another batch', async () => {
    await putAll({ 'a.csv': tinyLog(1) });
    const batchIds = [await start('each', 'one')];
    const first = await drain(stack, { hold: ({ kind }) => kind === 'task' });
    batchIds.push(await start('each', 'two'));
    expect(await splitsInDrain({ hold: ({ kind }) => kind === 'task' })).toBe(0);
    expect(await countEndedRuns(stack.results, batchIds[0])).toBe(0);
    await release(stack, first.held);
    const [one, two] = await Promise.all(batchIds.map(readIndex));
    expect(one.entries[0].digest.students).toBe(5);
    expect(two).toEqual(one);
  });

  it('sends one notice though several messages ask for its index at once', async () => {
    await putAll({ 'bad.csv': BAD_LOG });
    await start('each');
    const { held } = await drain(stack, { hold: ({ kind }) => kind === 'index' });
    await enqueue(stack, 'aggregator', JSON.stringify({ ...JSON.parse(held[0].record.body), claim: 'another' }));
    await Promise.all([...held, ...(await receive(stack))].map((delivery) => deliver(stack, delivery)));
    expect(await stack.statuses('batches')).toMatchObject([{ state: 'succeeded' }]);
    expect(stack.notices).toHaveLength(1);
  });

  it('does not move a latest pointer to content that has been replaced', async () => {
    await stack.put('logs/a.csv', tinyLog(1));
    const stale = await pinLogs(stack.logs, 'logs/');
    await drain(stack);
    await stack.put('logs/a.csv', tinyLog(2));
    await drain(stack);
    const latest = await readLatest(stack.results, 'logs/a.csv');
    const batchId = await startBatch(stack.logs, 'stale', stale);
    expect(await splitsInDrain()).toBe(0);
    expect((await readIndex(batchId)).summary).toMatchObject({ logs: 1, failed: 0 });
    expect(await readLatest(stack.results, 'logs/a.csv')).toEqual(latest);
  });

  it('spans several groups and parcels, and writes its index from the groups alone', async () => {
    await putAll(Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`${100 + index}.csv`, ''])));
    const batchId = await start('each');
    await drain(stack);
    const { entries } = await readIndex(batchId);
    expect(entries.filter(({ name, failure }) => failure.startsWith(name))).toHaveLength(51);
    expect(stack.calls.filter(({ name, key }) => name === 'aggregator' && /outcomes|groups/.test(key))).toHaveLength(2);
    expect(stack.notices[0].Message).toContain('and 11 more');
  });

  it.each([
    ['a log', `${SECRET_CELL},1`, 'not JSON'],
    [
      'an unknown setting',
      JSON.stringify({ schemaVersion: 1, logs: [{ name: 'a', etag: 'b' }], settings: { fold: 2 } }),
      'fold',
    ],
    ['no logs', JSON.stringify({ schemaVersion: 1, logs: [] }), 'logs'],
  ])('fails at once if its manifest holds %s', async (_, content, message) => {
    const batchId = batchIdOf('manifests/m.json', await stack.put('manifests/m.json', content));
    expect((await drain(stack)).made).toHaveLength(1);
    expect((await readBatchStatus(stack.results, batchId)).failure.message).toContain(message);
    expect(stack.notices).toHaveLength(1);
    expect(JSON.stringify([stack.notices, stack.printed])).not.toContain(SECRET_CELL);
  });

  it('fails if its index cannot be written, and ends when its manifest is uploaded again', async () => {
    await putAll({ 'a.csv': tinyLog(1) });
    stack.intercept = (call, send) => (call.key.startsWith('batches/') ? kill(call) : send());
    const batchId = await start('each');
    await drain(stack);
    expect(await readBatchStatus(stack.results, batchId)).toMatchObject({
      state: 'failed',
      failure: { cause: 'gave-up' },
    });
    stack.forget();
    await stack.put('manifests/rerun.json', await stack.logs.readBytes('manifests/rerun.json'));
    expect(await splitsInDrain()).toBe(0);
    expect(await readBatchStatus(stack.results, batchId)).toMatchObject({ state: 'succeeded', failure: null });
  });
});

describe('the nights', () => {
  it('of logs with no times tell of a regression, and of a bad log once, and read no log that has not changed', async () => {
    const answers = (correct) => Array.from({ length: 200 }, (_, row) => `s${row % 10},add,${Number(correct(row))}\n`);
    const logOf = (correct) => `student,skill,correct\n${answers(correct).join('')}`;
    await putAll({ 'a.csv': logOf((row) => row >= 30), 'b.csv': logOf((row) => row >= 20) });
    await night(1);
    expect(stack.notices).toEqual([]);
    await putAll({ 'a.csv': logOf((row) => (row * row) % 7 < 2), 'b.csv': BAD_LOG });
    await night(2);
    expect(stack.notices).toHaveLength(1);
    expect(stack.notices[0].Message).toMatch(/b\.csv failed: .*a\.csv got worse: /s);
    stack.calls.length = 0;
    const third = await night(3);
    expect(stack.calls.filter(({ key }) => key.startsWith('classes/') || key.endsWith('/prepared'))).toEqual([]);
    expect(third.index.summary.failed).toBe(1);
    expect(stack.notices).toHaveLength(1);
  });

  it.each([
    [3008, 'Area-0'],
    [210, null],
  ])('in an aggregator of %i MB trace a broken problem to %s', async (memoryMb, problem) => {
    const chance = (step) => (step.day === 4 && step.problem === 'Area-0' ? 0 : 0.9);
    const day = (number) => ({ [`${number}.csv`]: HEADER + dayRows(number, { classes: 2, students: 50, chance }) });
    await putAll({ ...day(1), ...day(2), ...day(3) });
    await night(1);
    await putAll(day(4));
    stack.functions.aggregator.memoryMb = memoryMb;
    const { index } = await night(2).finally(() => {
      stack.functions.aggregator.memoryMb = 3008;
    });
    expect(index.differences).toMatchObject({ checked: 600, changes: [{ skill: 'Area', problem }] });
  });

  it('tell that every log of a prefix has vanished', async () => {
    await putAll({ 'a.csv': tinyLog(1) });
    await night(1);
    await stack.remove('classes/a.csv');
    expect((await night(2)).index.differences.vanished).toEqual(['a.csv']);
    await night(3);
    expect(stack.notices).toMatchObject([{ Message: expect.stringContaining('a.csv has vanished') }]);
  });

  it('go on from a night of the first release, and keep its history', async () => {
    const [pointer, index] = ['last-night', 'index'].map((name) =>
      JSON.parse(readFileSync(`test/stored/1/${name}.json`, 'utf8')),
    );
    await stack.results.createJson('nightly/classes/latest.json', pointer);
    await stack.results.createJson(`batches/${pointer.batchId}/index.json`, index);
    await putAll({ 'a.csv': tinyLog(1) });
    expect((await night(1)).index.history).toMatchObject([{ students: index.history[0].students }, { students: 5 }]);
  });

  it('take a retried schedule as one night, and do not go back to a late one', async () => {
    await putAll({ 'a.csv': tinyLog(1) });
    const late = await night(1, { hold: ({ kind }) => kind === 'index' });
    expect((await night(1)).made).toEqual([]);
    const { batchId } = await night(2);
    await release(stack, late.held);
    expect(await stack.statuses('batches')).toMatchObject([{ state: 'succeeded' }, { state: 'succeeded' }]);
    expect((await readLastNight(stack.results, 'classes/')).batchId).toBe(batchId);
  });
});

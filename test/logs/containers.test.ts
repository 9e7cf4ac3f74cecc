import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parquetOf as parquetWith, recordsOf, workbookOf, zipOf } from '../../bench/containers.js';
import { findLogs, logInputs } from '../../local/inputs.js';
import { InputError } from '../../shared/base/errors.js';
import { parseSettings } from '../../shared/base/settings.js';
import { readLog } from '../../shared/logs/read-log.js';
import { textSource } from '../../shared/logs/source.js';
import { newFolder } from '../support/command.js';
import { SAMPLES, saved } from './samples.js';
import { fieldsOf, lines, prepare, read, refusal } from './support.js';

const parquetOf = (table, options) => parquetWith(table, { rowGroupSize: 2, ...options });
const jsonLines = (records) => lines(...records.map((record) => JSON.stringify(record)));

const CONTAINERS = {
  zip: (rows) => zipOf({ 'export/log.txt': saved(rows, { delimiter: '\t' }) }),
  xlsx: (rows) => workbookOf([['An export'], [], ...rows]),
  Parquet: parquetOf,
  'JSON lines': (rows) => jsonLines(recordsOf(rows)),
  'a JSON list': (rows) => JSON.stringify(recordsOf(rows), null, 2),
  'a list in a JSON object': (rows) => JSON.stringify({ more: '', rows: recordsOf(rows) }),
  'gzipped JSON lines': (rows) => gzipSync(jsonLines(recordsOf(rows))),
  'Parquet in a zip': (rows) => zipOf({ 'log.parquet': parquetOf(rows) }),
};

describe.each(Object.entries(SAMPLES))('%s gives the dataset of its CSV', (_, rows) => {
  test.each(Object.entries(CONTAINERS))('from %s', async (_container, pack) => {
    expect(await prepare(pack(rows))).toEqual(await prepare(saved(rows)));
  });
});

const HEADER = ['student', 'skill', 'correct'];

describe('a zip', () => {
  const log = (student) => saved([HEADER, [student, 'x', '1']]);

  test('gives its logs in name order, and names its read-me files but not those of a system', async () => {
    const archive = zipOf({
      'w10.csv': log('a'),
      'w2.csv': log('b'),
      'README.txt': 'Hello',
      '__MACOSX/._w2.csv': '\0\0',
    });
    const { files, inputs, warnings } = (await read({ 'all.zip': archive })).log;
    expect(files.map(({ name }) => name)).toEqual(['all.zip/w2.csv', 'all.zip/w10.csv']);
    expect(inputs).toMatchObject([{ name: 'all.zip', students: 2 }]);
    expect(warnings).toEqual(['Skipped, as not logs: README.txt.']);
  });

  test('keeps the names of its files out of what is shared', async () => {
    const { warnings } = await prepare({
      'all.zip': zipOf({ 'ann.csv': log('a'), 'bob.csv': log('a'), 'cy.pdf': '' }),
    });
    expect(warnings).toEqual([expect.stringContaining('1 other file'), expect.stringContaining('all.zip (file 2)')]);
    expect(warnings.join()).not.toMatch(/ann|bob|cy\./);
    const error = await prepare({ 'all.zip': zipOf({ 'ann.csv': 'student\n' }) }).catch((refused) => refused);
    expect([error.message, error.shareableMessage]).toEqual([
      expect.stringMatching(/^all.zip\/ann.csv, /),
      expect.stringMatching(/^all.zip \(file 1\), /),
    ]);
  });

  test('is refused before it is unpacked if it holds too much, and if it is packed again and again', async () => {
    const files = Object.fromEntries(Array.from({ length: 9 }, (_, at) => [`${at}.csv`, log('a')]));
    expect((await refusal(zipOf(files, 4e9))).problem).toContain('after unpacking');
    const nested = [1, 2, 3, 4, 5].reduce((inner) => zipOf({ 'a.zip': inner }), log('a'));
    expect((await refusal(nested)).problem).toContain('packed too many times');
  });

  test('is refused if a file unpacks to more than it says', async () => {
    expect((await refusal(zipOf({ 'a.csv': log('a') }, 5))).problem).toContain('damaged');
    expect((await refusal(zipOf({ 'xl/workbook.xml': '<workbook/>' }, 5))).problem).toContain('zip data is damaged');
  });
});

test('a workbook gives every sheet with the header of the log, and an error gives the row', async () => {
  const [notes, one] = [[['Notes', 'by me']], [HEADER, ['a', 'x', '1']]];
  const { ledger, warnings } = await prepare(workbookOf(notes, one, [HEADER, ['b', 'x', '0']]));
  expect([ledger.steps, warnings]).toEqual([2, [expect.stringContaining('skipped sheet 1')]]);
  expect(await refusal(workbookOf([...one, [], ['a', 'x', 'maybe']]))).toMatchObject({ line: 4, value: 'maybe' });
});

describe('Parquet', () => {
  test('is read by ranges, and only in the columns that have a role', async () => {
    const notes = Array.from({ length: 3000 }, (_, at) => ['a', 'x', String(at % 2), `n${at}`.repeat(300)]);
    const bytes = parquetOf([[...HEADER, 'note'], ...notes], { rowGroupSize: 1000, codec: 'UNCOMPRESSED' });
    let fetched = 0;
    const readRange = async (start, end) => {
      fetched += end - start;
      return bytes.subarray(start, end);
    };
    const log = await readLog({ logs: [{ ...textSource('log', bytes), read: readRange }] }, parseSettings());
    expect([log.rowsRead, fetched < bytes.length / 4]).toEqual([3000, true]);
  });

  test('passes on the failure of a range as it is, since the file is not at fault', async () => {
    const source = {
      ...textSource('log', parquetOf([HEADER, ['a', 'x', '1']])),
      read: () => Promise.reject(new RangeError('offline')),
    };
    await expect(readLog({ logs: [source] }, parseSettings())).rejects.toThrow(RangeError);
  });
});

test('ids too long for a double stay apart', async () => {
  const ids = ['9007199254740992', '9007199254740993'];
  const json = lines(...ids.map((id) => `{"student": ${id}, "skill": "x", "correct": true}`));
  for (const file of [json, parquetOf([HEADER, ...ids.map((id) => [id, 'x', '1'])])])
    expect(await fieldsOf('student', file)).toEqual(ids);
});

describe('JSON', () => {
  test('lines may bring a field late, and lists of skills', async () => {
    const early = Array.from({ length: 5000 }, () => ({ student: 'a', skill: ['x'], correct: true }));
    const file = jsonLines([...early, { student: 'a', skill: ['y', 'x'], correct: false, hints: 2 }]);
    expect((await fieldsOf('skills hints', file)).slice(-2)).toEqual(['x ', 'x~~y 2']);
  });

  test.each([
    [
      lines('{"student":"a","skill":"x","correct":1}', '', '{"student":'),
      { line: 3, problem: 'this is not a JSON object' },
    ],
    ['[{"student":"a",', { problem: 'it is not valid JSON' }],
    ['{\n"student": "a"\n}', { problem: 'its JSON holds no list of rows' }],
    ['<?xml version="1.0"?>\n<log/>', { problem: expect.stringContaining('XML') }],
  ])('such as %j is refused for what it is', async (file, expected) => {
    expect(await refusal(file)).toMatchObject(expected);
  });
});

test('any damage to a container ends in a result or an InputError', async () => {
  const files = Object.values(CONTAINERS).map((pack) => Buffer.from(pack(SAMPLES['problem-log'])));
  const property = async (file, place, byte, isCut) => {
    const at = place % file.length;
    const outcome = await prepare(isCut ? file.subarray(0, at) : Buffer.from(file).fill(byte, at, at + 1)).catch(
      (error) => error,
    );
    if (outcome instanceof Error && !(outcome instanceof InputError)) throw outcome;
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...files), fc.nat(1e6), fc.nat(255), fc.boolean(), property), {
    numRuns: 300,
  });
});

test('folders nest, and each log is named by its path within the folder given', () => {
  const folder = newFolder();
  for (const name of [
    '2024/03/day.csv',
    '2024/day.csv',
    '2024/Read me.txt',
    '.git/config',
    'questions.csv',
    'terms.csv',
  ]) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), '');
  }
  symlinkSync(folder, join(folder, '2024', 'loop'));
  symlinkSync(join(folder, 'nowhere'), join(folder, 'gone.csv'));
  const table = join(folder, 'questions.csv');
  const { logs, skipped } = findLogs([folder], [table]);
  expect([logs.map(({ name }) => name), skipped]).toEqual([
    ['2024/03/day.csv', '2024/day.csv', 'terms.csv'],
    ['2024/Read me.txt', 'gone.csv'],
  ]);
  expect(logInputs([folder], { join: [table] }).logs).toHaveLength(3);
});

import { expect, test } from 'vitest';
import { parseSettings } from '../../shared/base/settings.js';
import { readLog } from '../../shared/logs/read-log.js';

const MB = 2 ** 20;
const HEADER = Buffer.from('student,skill,correct\n');
/** 100,000 rows of 6 bytes. Once read, each holds 9: its student, its skill and its outcome. */
const PIECE = Buffer.from('1,2,1\n1,2,0\n'.repeat(50_000));

/** A log of this many pieces, which counts those that were taken. */
function logOf(pieces, name = 'log.csv') {
  const source = {
    name,
    size: HEADER.length + pieces * PIECE.length,
    taken: 0,
    async *open() {
      yield HEADER;
      while (source.taken < pieces) {
        source.taken++;
        yield PIECE;
      }
    },
  };
  return source;
}

const read = (logs, room) => readLog({ logs }, parseSettings(), room);

test('a log far past the row limit is refused at its start', async () => {
  const log = logOf(5000);
  await expect(read([log])).rejects.toThrow('over 200,000,000 rows');
  expect(log.taken).toBeLessThan(10);
});

test('a log that cannot fit is refused at its start, with what all of it needs', async () => {
  const log = logOf(1000);
  const { message } = await read([log], { memory: 1000 * MB, bytesAStep: 41 }).catch((error) => error);
  // 100 million steps of 9 + 41 bytes are 4,768 MB, and the program takes 200.
  const needed = Number(
    /needs at least ([\d,]+) MB of memory, and there is 1,000 MB/.exec(message)[1].replace(',', ''),
  );
  expect(needed).toBeGreaterThan(4000);
  expect(needed).toBeLessThanOrEqual(4969);
  expect(log.taken).toBeLessThan(10);
});

test('a log that just fits is read whole, and one that just does not is stopped', async () => {
  // A million steps of 9 + 41 bytes are 47.7 MB.
  expect((await read([logOf(10)], { memory: 248 * MB, bytesAStep: 41 })).rowsRead).toBe(1_000_000);
  await expect(read([logOf(10)], { memory: 244 * MB, bytesAStep: 41 })).rejects.toThrow('needs at least');
});

test('the rows of one kind of file say nothing of the bytes of another', async () => {
  const wide = { ...logOf(0, 'wide.tsv'), size: 1e10 };
  expect((await read([logOf(6), wide], { memory: 300 * MB })).rowsRead).toBe(600_000);
});

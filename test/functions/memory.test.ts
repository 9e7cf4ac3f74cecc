import { expect, test } from 'vitest';
import { mostPooledRows, roomBesideIndex } from '../../functions/lambda/memory.js';
import { parseSettings } from '../../shared/base/settings.js';

test('a pool is cut to what its function can read in half its time', () => {
  const settings = parseSettings({ models: ['baseline'] });
  // 30 s at 30 MB a second, in rows of 1,000 bytes.
  expect(mostPooledRows({ memoryMb: 10_240, seconds: 60 }, settings, 1000)).toBeCloseTo(900_000, -1);
});

test('an index that cannot be written is refused with what it needs', () => {
  // A night takes six times its outcomes, and the program 200 MB.
  expect(() => roomBesideIndex(3008, 500 * 2 ** 20, 'night')).toThrow('needs about 3,200 MB');
  expect(roomBesideIndex(3008, 500 * 2 ** 20, 'batch')).toBeGreaterThan(0);
  expect(() => roomBesideIndex(10_240, 701e6, 'batch')).toThrow('over 500 MB');
});

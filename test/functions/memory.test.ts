import { expect, test } from 'vitest';
import { mostPooledRows } from '../../functions/lambda/memory.js';
import { parseSettings } from '../../shared/base/settings.js';

test('a pool is cut to what its function can read in half its time', () => {
  const settings = parseSettings({ models: ['baseline'] });
  // 30 s at 30 MB a second, in rows of 1,000 bytes.
  expect(mostPooledRows({ memoryMb: 10_240, seconds: 60 }, settings, 1000)).toBeCloseTo(900_000, -1);
});

import { expect, test } from 'vitest';
import { createStores } from '../../emulator/s3-store.js';

test("pages of a listing hold every key once, in S3's order, whatever their case", () => {
  const { s3Store } = createStores();
  s3Store.createBucket('logs');
  for (const key of ['in/b', 'in/A', 'out/a', 'in/a', 'in/B', 'in/gone', 'in/a', 'a'])
    s3Store.putObject('logs', key, Buffer.from('x'));
  s3Store.deleteObject('logs', 'in/gone');
  const page = (startAfter) => {
    const { objects, isTruncated } = s3Store.listObjects('logs', { prefix: 'in/', maxKeys: 2, startAfter });
    return [objects.map(({ key }) => key), isTruncated];
  };
  expect(page()).toEqual([['in/A', 'in/B'], true]);
  expect(page('in/B')).toEqual([['in/a', 'in/b'], false]);
});

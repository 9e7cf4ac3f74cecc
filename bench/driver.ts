import { readdirSync } from 'node:fs';
import { bundle } from '../scripts/bundle.js';
import type { OurFit } from './drivers/fit.js';
import { type Cost, measure, projectPath } from './measure.js';
import { scratchPath } from './scratch.js';

// Each is bundled as the product is, so that no loader is timed.
for (const file of readdirSync(projectPath('bench/drivers')))
  await bundle({
    input: `bench/drivers/${file}`,
    output: { dir: scratchPath('drivers'), entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
  });

/** Runs a script of bench/drivers in a process of its own. */
export const driver = (name: string, ...args: string[]): Cost =>
  measure(process.execPath, [scratchPath(`drivers/${name}.mjs`), ...args]);

export const wholeFit = (model: string, paths: string[]): OurFit => JSON.parse(driver('fit', model, ...paths).stdout);

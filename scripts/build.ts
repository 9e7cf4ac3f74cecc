import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { formatJson } from '../shared/base/stored.js';
import { resultSchema } from '../shared/result/result.js';
import { bundle } from './bundle.js';
import { billOfMaterials, thirdPartyLicences } from './licences.js';
import { LIVE_BUNDLE } from './live-bundle.js';

const HANDLERS = ['splitter', 'fold-worker', 'aggregator', 'nightly', 'dead-letter'];

/** What `--help` needs. */
const START = /shared.(base.(choices|errors|version)|simulate.choices)\.ts$/;
/** An evaluation and all that it imports are one file, since V8 takes nothing from another file as constant. */
const CORE = /shared.runs.evaluate\.ts$/;

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  bundle(LIVE_BUNDLE),
  bundle({
    input: { nextcorrect: 'cli/main.ts', worker: 'local/worker.ts', index: 'library/index.ts', cdk: 'infra/index.ts' },
    external: ['tinypool', /^aws-cdk-lib/, 'constructs'],
    output: {
      dir: 'dist',
      codeSplitting: {
        groups: [
          { name: 'start', test: START },
          { name: 'core', test: CORE },
        ],
      },
    },
  }),
  ...HANDLERS.map((name) =>
    bundle({
      input: { index: `functions/${name}.ts` },
      output: { dir: `dist/lambda/${name}`, entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
    }),
  ),
]);
chmodSync('dist/nextcorrect.js', 0o755);
// As input, so that a reader with this schema accepts the keys that later releases add.
writeFileSync('dist/result.schema.json', formatJson(z.toJSONSchema(resultSchema, { io: 'input' })));
const bundled = bundles.flat();
writeFileSync('dist/THIRD-PARTY-LICENCES.txt', thirdPartyLicences(bundled));
writeFileSync('dist/sbom.cdx.json', billOfMaterials(bundled));

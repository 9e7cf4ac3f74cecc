import type { BuildOptions, Plugin } from 'rolldown';

const SOLVERS = /^(ml-|@stdlib\/)|\/(logistic|quasi-newton|boost|t-test)\.js$/;
const LEFT_OUT = '\0solver.cjs';

/** Leaves out the code that only fitting calls. A live model never fits, and it would treble the size. */
const withoutSolvers: Plugin = {
  name: 'without-solvers',
  resolveId: { filter: { id: SOLVERS }, handler: () => LEFT_OUT },
  load: (id) => (id === LEFT_OUT ? 'module.exports = {};' : null),
};

/** `nextcorrect/live`: one file for any JavaScript runtime. */
export const LIVE_BUNDLE: BuildOptions = {
  input: { live: 'library/live.ts' },
  platform: 'neutral',
  plugins: [withoutSolvers],
  output: { dir: 'dist', minify: true },
};

import { setFlagsFromString } from 'node:v8';

const LEANER_COMPILING = '--interrupt-budget=250000 --max-inlined-bytecode-size-cumulative=300 --no-turbo-loop-peeling';
/** V8's own values, which repay their cost in a long run. */
const FULL_COMPILING = '--max-inlined-bytecode-size-cumulative=920 --turbo-loop-peeling';
const LONG_RUN_MS = 1000;
/** Most loops pass over a log once, and would be nearly through by the time that another thread had compiled them. */
const COMPILE_LOOPS_AT_ONCE = '--no-concurrent-osr';

/**
 * Node 20 has only V8's slowest optimising compiler, and a short run spends a quarter of its CPU time there. Later
 * versions are slower with these flags, or lack them. Call this after loading modules: a changed flag voids Node's own
 * compiled code.
 */
export function tuneEngine(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString(`${LEANER_COMPILING} ${COMPILE_LOOPS_AT_ONCE}`);
  setTimeout(() => setFlagsFromString(FULL_COMPILING), LONG_RUN_MS).unref();
}

import { setFlagsFromString } from 'node:v8';

const LEANER_COMPILING = [
  '--interrupt-budget=250000',
  '--max-inlined-bytecode-size-cumulative=300',
  '--no-turbo-loop-peeling',
  // Most loops pass over a log once, and would be nearly through by the time that another thread had compiled them.
  '--no-concurrent-osr',
];

/**
 * Node 20 has only V8's slowest optimising compiler, and a short run spends a quarter of its CPU time there. Later
 * versions are slower with these flags, or lack them. Call this after loading modules: a changed flag voids Node's own compiled code.
 */
export function tuneEngine(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString(LEANER_COMPILING.join(' '));
}

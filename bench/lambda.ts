import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { BIN } from './measure.js';
import { OUT } from './scratch.js';

/** Uploads logs, with any flags, to a new local cloud, and gives the CPU time of all its functions and the memory of the largest. */
export async function throughLambda(upload: string[]): Promise<{ cpu: number; megabytes: number }> {
  const { startLocalCloud } = await import('../emulator/cloud.js');
  const cost = { cpu: 0, megabytes: 0 };
  const cloud = await startLocalCloud({
    copies: 1,
    onInvocation({ usage }) {
      cost.cpu += usage?.cpuSeconds ?? 0;
      cost.megabytes = Math.max(cost.megabytes, usage?.peakMemoryMb ?? 0);
    },
  });
  try {
    await promisify(execFile)(process.execPath, [BIN, 'cloud', 'upload', ...upload, '--wait', '--out', OUT]);
    await cloud.idle();
    return cost;
  } finally {
    await cloud.stop();
  }
}

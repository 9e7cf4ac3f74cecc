import { register } from 'node:module';
import type { LocalServer } from './loopback.js';
import { LOCAL_REGION, LOOPBACK_HOST, stayOnLoopback } from './loopback.js';
import { createStores } from './s3-store.js';

const moduleUrl = (source: string) => `data:text/javascript,${encodeURIComponent(source)}`;

// fauxqs imports node:sqlite, which Node 20 lacks, only for persistence, which is off here.
const WITHOUT_SQLITE = moduleUrl(`export const resolve = (specifier, context, next) =>
  specifier === 'node:sqlite'
    ? { url: ${JSON.stringify(moduleUrl('export class DatabaseSync {}'))}, shortCircuit: true }
    : next(specifier, context);`);

let library: Promise<typeof import('fauxqs')> | undefined;

function loadFauxqs() {
  register(WITHOUT_SQLITE);
  return import('fauxqs');
}

interface FauxqsOptions {
  port?: number;
  /** Fixes how queues reorder messages. */
  seed?: number;
  /** Where to keep more objects than memory holds. */
  folder?: string;
}

/** Starts an empty fauxqs in this process, and points the SDK at it. */
export async function startFauxqs({ port = 0, seed = 1, folder }: FauxqsOptions = {}): Promise<LocalServer> {
  library ??= loadFauxqs();
  const stores = createStores(folder);
  // The library's own start function would listen on every interface.
  const app = (await library).buildApp({ logger: false, defaultRegion: LOCAL_REGION, ordering: { seed }, stores });
  const endpoint = await app.listen({ host: LOOPBACK_HOST, port });
  stayOnLoopback(endpoint);
  return {
    endpoint,
    async stop() {
      stayOnLoopback();
      await app.close();
    },
  };
}

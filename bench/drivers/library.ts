import { pathToFileURL } from 'node:url';

const [entry, out, options, ...logs] = process.argv.slice(2);
const { evaluate, writeFiles }: typeof import('../../library/index.js') = await import(pathToFileURL(entry).href);
await writeFiles(out, (await evaluate(logs, JSON.parse(options))).files);

import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build } from 'rolldown';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Put in place of Math's own, in our code and in the libraries, so that results match on any processor. */
const PORTABLE_MATH = Object.fromEntries(
  ['exp', 'expm1', 'log', 'log1p'].map((name): [string, [string, string]] => [
    `Math.${name}`,
    [resolve(ROOT, 'shared/numerics/elementary.ts'), name],
  ]),
);

/**
 * Bundles some entries with their libraries, so the install stays small and a command loads a few files and not
 * thousands. It gives the files that went in. Unlike esbuild, Rolldown does not make a `var` of every constant, so V8
 * can write them into the loops that use them.
 */
export async function bundle({ output, ...options }: BuildOptions): Promise<string[]> {
  const built = await build({
    cwd: ROOT,
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20.19', inject: PORTABLE_MATH },
    optimization: { inlineConst: { mode: 'all', pass: 2 } },
    checks: { pluginTimings: false },
    // An import that cannot be resolved, such as one of Node's in the live bundle, is only a warning to Rolldown.
    onLog: (level, log, handle) => handle(level === 'warn' ? 'error' : level, log),
    ...options,
    output: {
      comments: false,
      minify: { mangle: { toplevel: false }, compress: true, codegen: { removeWhitespace: true, asciiOnly: true } },
      ...output,
    },
  });
  return built.output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}

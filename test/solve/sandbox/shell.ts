import { createSyntax } from '../../../src/code/syntax/syntax';
import { createSandboxes } from '../../../src/solve/candidates/sandbox/open';
import { limitsSchema } from '../../../src/workspace/process/limits';
import { open } from '../../workspace/fixture';

const syntax = createSyntax();
const opened = [];

export async function closeShells() {
  for (const one of opened.splice(0).reverse()) await one.close();
}

/** The real sandboxes of one task. Each `shell()` is a candidate, which carries its patch along. */
export async function sandboxesIn(
  root: string,
  { confine = true, env = {}, limits = {}, importedRules = [], wrap = (same) => same } = {},
) {
  const workspace = open(root);
  const snapshot = await workspace.snapshot({});
  opened.push(snapshot);
  const sandboxes = await createSandboxes({
    workspace: { ...workspace.options, env: { ...workspace.options.env, ...env } },
    syntax,
    confine,
    limits: async () => limitsSchema.parse(limits),
    allowsUnconfined: async () => true,
  })({ snapshot: await wrap(snapshot), statement: { context: { importedRules } } });

  function shell() {
    const sandbox = sandboxes.open();
    opened.push(sandbox);
    let patch = [];
    return async (line: string, options = {}) => {
      const result = await sandbox.run({
        line,
        patch,
        timeoutMs: 60_000,
        signal: new AbortController().signal,
        ...options,
      });
      patch = result.patch;
      const files = Object.fromEntries(
        patch.map(({ path, after }) => [path, after && Buffer.from(after).toString()]),
      );
      return { ...result, files, refused: result.leftOut.map(({ path }) => path).sort() };
    };
  }
  return { shell, cacheFolder: workspace.options.cacheFolder };
}

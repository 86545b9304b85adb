import { signal, suiteOf } from '../harness';

type Files = Record<string, string>;

/** A repository whose test command runs none of its tools, unless the config says otherwise. */
export async function checked(files: Files, config = {}, options = {}) {
  const { suite } = await suiteOf(files, { ...options, config: { command: 'true', ...config } });
  return {
    tools: async () =>
      (await suite.checkTools(signal)).map(
        ({ name, folder, state }) => `${name} in ${folder}: ${state}`,
      ),
    /** The findings against these files, of which `null` is deleted. */
    async findings(changed: Record<string, string | null>) {
      const patch = Object.entries(changed).map(([path, text]) => ({
        path,
        before: path in files ? Buffer.from(files[path]) : null,
        after: text === null ? null : Buffer.from(text),
      }));
      return (await suite.check(patch, signal)).map(({ tool, text }) => `${tool}: ${text}`);
    },
  };
}

import { REDACTED, redactSecrets } from '../../core/secrets';
import type { TestRun } from '../../core/test-run';

/** What a failing test prints goes to the model, so it must lose its secrets before anything cuts it. */
export function masked(run: TestRun, values: readonly string[]): TestRun {
  const mask = (text: string): string =>
    values.reduce((rest, value) => rest.replaceAll(value, REDACTED), redactSecrets(text));
  return {
    ...run,
    output: mask(run.output),
    results: run.results.map((result) =>
      result.failure === undefined ? result : { ...result, failure: mask(result.failure) },
    ),
  };
}

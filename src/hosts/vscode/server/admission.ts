/** The editor's question about the test command: every suite that a call opens comes through here. */
import type { TestRecipe } from '../../../testing/recipe';
import type { PlannedSuite, Suite } from '../../../testing/suite';
import type { TestRun } from '../../../testing/test-run';
import { DECLINED, ProblemError } from '../protocol/problem';

export type OnBaseline = (run: TestRun) => void;

interface AdmissionOptions {
  readonly allows: (recipe: TestRecipe) => Promise<boolean>;
  readonly onBaseline?: OnBaseline;
}

/**
 * The first suite of a call is the workspace as it stands, unsaved editors included, and it is
 * frozen: what the user is shown is what runs. Later ones add drafted tests or go back in history,
 * often with nobody watching, and the first answer covers them.
 */
export function admitSuites(options: AdmissionOptions): (suite: PlannedSuite) => Promise<Suite> {
  const { allows, onBaseline } = options;
  let answer: Promise<boolean> | undefined;

  return async (suite) => {
    const isFirst = answer === undefined;
    answer ??= allows(suite.recipe);
    if (!(await answer)) throw new ProblemError(DECLINED);
    return isFirst && onBaseline ? watched(suite, onBaseline) : suite;
  };
}

function watched(suite: Suite, onBaseline: OnBaseline): Suite {
  return {
    ...suite,
    async baseline(...call) {
      const baseline = await suite.baseline(...call);
      onBaseline(baseline.run);
      return baseline;
    },
  };
}

import assert from 'node:assert/strict';
import { statuses, suiteOf } from './harness';

const RUNS_TESTS = `package inner

import "testing"

func TestSeesFailure(t *testing.T) {
\tall := func(_, _ string) (bool, error) { return true, nil }
\tfailing := testing.InternalTest{Name: t.Name() + "/inner", F: func(t *testing.T) { t.Fail() }}
\tif testing.RunTests(all, []testing.InternalTest{failing}) {
\t\tt.Fatal("the inner test did not fail")
\t}
}
`;

describe('a Go test that runs tests of its own', function () {
  this.timeout(600_000);

  it('passes as it does for the user, though they fail', async () => {
    const files = { 'go.mod': 'module inner\n\ngo 1.21\n', 'inner_test.go': RUNS_TESTS };
    const run = await (await suiteOf(files, { sharesBuilds: true })).baseline();
    assert.deepEqual(statuses(run), { 'inner_test.go > TestSeesFailure': 'passed' }, run.output);
  });
});

import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';

const ROUTE = 'app/(shop)/[id]/**';
const RULE = 'Load each product on the server.';

describe('a lesson for a route', () => {
  afterEach(closeModels);

  it('is escaped as each agent reads it, and comes back the same by import', async () => {
    const routes = { 'app/(shop)/[id]/page.tsx': '', 'app/shop/i/page.tsx': '' };
    const user = await developer(routes);
    await user.grpo('lessons', 'add', RULE, '--path', 'app/(shop)/[id]');
    const { formats } = await user.json('export', '--to', 'agents-md,claude,copilot,cursor,cline');
    const [agents, ...scoped] = formats.map(({ files }) => files.at(-1));

    assert.ok(user.read(agents).includes(`### In \`${ROUTE}\``));
    const heads = scoped.map((path) => user.read(path).split('---\n')[1]);
    assert.deepEqual(
      heads.map((head) => /app\/.*\*/.exec(head)[0]),
      [
        String.raw`app/(shop)/\\[id\\]/**`,
        'app/(shop)/[[]id[]]/**',
        'app/(shop)/[[]id[]]/**',
        String.raw`app/\\(shop\\)/\\[id\\]/**`,
      ],
    );

    const rules = heads.map((head, at) => [
      scoped[at].replace('grpo-', 'team-'),
      `---\n${head}---\n- ${RULE}\n`,
    ]);
    const other = await developer({ ...routes, ...Object.fromEntries(rules) });
    const found = (await other.json('import')).rules;
    assert.deepEqual(
      found.map(({ paths }) => paths),
      [[ROUTE], [ROUTE], [ROUTE], [ROUTE]],
    );
    assert.equal(found[0].outcome, 'new');
  });
});

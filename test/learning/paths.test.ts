import assert from 'node:assert/strict';
import { mayMatchIn, pathMatcher } from '../../src/library/lessons/paths';

describe("a lesson's paths", () => {
  const files = [
    ...['app/(shop)/cart.tsx', 'app/shop/cart.tsx', 'app/(.)photo/a.tsx', 'app/@modal/(x)/a.tsx'],
    ...['app/[id]/a.js', 'app/i/a.js', 'app/[user-id]/a.js', 'app/[[...all]]/a.js'],
    ...['app/[...slug]/page.tsx', 'app/s/page.tsx', 'routes/[a]+b/+page.svelte', 'c++/$id.cc'],
    ...['My Docs/a (1).md', 'lib/a.c', 'lib/b.c', 'lib/c.h', '{{name}}/a.py'],
  ];
  const cases = {
    'app/(shop)/**': ['app/(shop)/cart.tsx'],
    './app/(shop)/': ['app/(shop)/cart.tsx'],
    'app/\\(shop\\)/**': ['app/(shop)/cart.tsx'],
    'app/{(shop),[id]}/*': ['app/(shop)/cart.tsx', 'app/[id]/a.js'],
    'app/(i)/**': [],
    'app/(.)photo': ['app/(.)photo/a.tsx'],
    'app/@modal/(x)': ['app/@modal/(x)/a.tsx'],
    'app/[id]/**': ['app/[id]/a.js'],
    'app/\\[id\\]/**': ['app/[id]/a.js'],
    'app/[id]/*.[jt]s': ['app/[id]/a.js'],
    'app/[user-id]': ['app/[user-id]/a.js'],
    'app/[[...all]]/**': ['app/[[...all]]/a.js'],
    'app/[...slug]/page.tsx': ['app/[...slug]/page.tsx'],
    '+page.svelte': ['routes/[a]+b/+page.svelte'],
    'routes/[a]+b': ['routes/[a]+b/+page.svelte'],
    'c++/$id.cc': ['c++/$id.cc'],
    'My Docs/* (1).md': ['My Docs/a (1).md'],
    '{{name}}/**': ['{{name}}/a.py'],
    'lib/[ab].c': ['lib/a.c', 'lib/b.c'],
    'app/[h-j]/**': ['app/i/a.js'],
    'lib/?.@(h|hpp)': ['lib/c.h'],
  };
  for (const [glob, expected] of Object.entries(cases)) {
    it(`take ${glob} to mean ${expected.join(' and ') || 'no file'}`, () => {
      assert.deepEqual(files.filter(pathMatcher([glob], files)), expected);
    });
  }

  it('may match in an unseen folder only if they can lead there', () => {
    const leading = ['vendor/lib/src/**', 'vendor/lib', 'vendor/**', '*/l*/a.c', '**/a.c', '*.c'];
    const others = ['src/**', 'vendor/other/**', 'vendor/*.c'];
    assert.deepEqual(
      [...leading, ...others].filter((glob) => mayMatchIn([glob], 'vendor/lib')),
      leading,
    );
  });
});

import axe from 'axe-core';
import type { FrameLocator } from 'playwright-core';

/** The serious and critical violations that axe finds in a webview, a line for each element. */
export async function violationsIn(webview: FrameLocator) {
  const frame = await (await webview.locator('body').elementHandle())!.ownerFrame();
  // The page's own policy admits no other script, but it does not bind the debugger.
  if (!(await frame!.evaluate('"axe" in window'))) await frame!.evaluate(axe.source);
  const violations: axe.Result[] = await frame!.evaluate(
    'axe.run(document, { iframes: false, resultTypes: ["violations"] }).then((all) => all.violations)',
  );

  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

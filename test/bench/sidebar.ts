/**
 * The Lessons tab with a large library, in a real workbench with the packaged extension.
 *
 *   sidebar [lessons]
 */
import { launchWorkbench } from '../hosts/vscode/editor/support/workbench';
import { writeLargeLibrary } from '../support/large-library';
import { makeRepository } from '../support/repository';
import { median } from './support/timing';

const lessons = Number(process.argv[2] ?? 500);
const REPEATS = 9;

/** These run in the page, and end when the frame that shows their result has been painted. */
const inPage = (action: string) => `(async () => {
  const start = performance.now();
  ${action};
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
})()`;

const turnTo = (tab: string) => inPage(`document.getElementById('tab-${tab}').click()`);

const type = (selector: string, text: string) =>
  inPage(`const field = document.querySelector('${selector}');
  field.value = '${text}';
  field.dispatchEvent(new Event('input'))`);

const untilShown = (text: string) =>
  inPage(`while (!document.body.textContent.includes('${text}')) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }`);

async function report(name: string, measure: (index: number) => Promise<number>) {
  const times = [];
  for (let index = 0; index < REPEATS; index++) times.push(await measure(index));
  const [usual, worst] = [median(times), Math.max(...times)].map((time) => time.toFixed(0));
  console.log(`${name}: ${usual} ms (slowest of ${REPEATS}: ${worst} ms)`);
}

const repository = makeRepository({ 'README.md': 'A project.\n' });
await writeLargeLibrary(repository.root, { lessons, evidenceFiles: lessons, episodes: 0 });

const { sidebar, openSidebar, close } = await launchWorkbench({ open: repository.root });
try {
  await openSidebar();
  await sidebar.getByRole('tab', { name: 'Lessons' }).click();
  // The library is read twice at first, the second time for stale lessons.
  await sidebar.getByText('stale', { exact: true }).first().waitFor();
  const frame = await (await sidebar.locator('body').elementHandle()).ownerFrame();

  console.log(`${lessons} lessons, and ${2 * lessons} groups of evidence`);
  await report('Turning to the tab', async () => {
    await frame.evaluate(turnTo('solve'));
    return frame.evaluate(turnTo('lessons'));
  });
  await report('A key in the search', (index) =>
    frame.evaluate(
      type('[role=search] vscode-textfield', ['b', 'ba', 'bak', 'baki', ''][index % 5]),
    ),
  );
  await sidebar.getByRole('button', { name: 'Clear Filters' }).click();

  await report('From a new file on disk to the list', async (index) => {
    const start = performance.now();
    repository.write({ [`.grpo/lessons/a-${index}.md`]: `Rule ${index}.\n` });
    await frame.evaluate(untilShown(`Rule ${index}.`));
    return performance.now() - start;
  });

  await sidebar.getByRole('button', { name: 'Edit', exact: true }).first().click();
  await report('A key in an edit', (index) =>
    frame.evaluate(type('vscode-textarea', 'x'.repeat(index + 1))),
  );
} finally {
  await close();
}

/**
 * How long the installed .vsix takes to activate, by VS Code's own count; what it starts; its size.
 *
 *   activation [windows]
 */
import { statSync } from 'node:fs';
import { packageExtension } from '../hosts/vscode/editor/support/extension';
import { measuredLesson } from '../hosts/vscode/editor/support/measured-lesson';
import { PLAIN_TEXT } from '../hosts/vscode/editor/support/profile';
import { SHOP } from '../hosts/vscode/editor/support/shop';
import { launchWorkbench, type Workbench } from '../hosts/vscode/editor/support/workbench';
import { makeRepository } from '../support/repository';
import { median } from './support/timing';

const TARGET = { milliseconds: 100, megabytes: 5 };
const WINDOWS = Number(process.argv[2] ?? 5);

const shop = makeRepository(SHOP);
const user = await launchWorkbench({ open: shop.root, settings: PLAIN_TEXT });

function report(isMet: boolean, text: string) {
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${text}`);
  if (!isMet) process.exitCode = 1;
}

const running = ({ page }: Workbench, name: string) =>
  page.locator('.runtime-extensions-editor .extension').filter({ hasText: name });
const hasServer = () => user.log().includes('Started the server');

/** Loading the bundle and running `activate`. Each reload is a new extension host. */
async function activationTime() {
  await user.reload();
  await user.runCommand('Developer: Show Running Extensions');
  const time = running(user, 'GRPO Lessons').locator('.activation-time');
  return Number(/(\d+)ms/.exec(await time.filter({ hasText: /\dms/ }).innerText())![1]);
}

try {
  await user.openFile('cart.js');
  await user.runCommand('Developer: Show Running Extensions');
  // It is activated last of all, once startup has finished.
  await running(user, 'Merge Conflict').waitFor();
  const isActive = (await running(user, 'GRPO Lessons').count()) > 0;
  const hasWritten = shop.git('status', '--porcelain', '--ignored') !== '';
  report(
    !isActive && !hasServer() && !hasWritten,
    `Without .grpo/, a file open: activated ${isActive}, server ${hasServer()}, wrote ${hasWritten}`,
  );

  await user.runCommand('View: Close All Editors');
  shop.write(measuredLesson());
  const times: number[] = [];
  while (times.length < WINDOWS) times.push(await activationTime());
  report(
    median(times) <= TARGET.milliseconds,
    `With .grpo/: activation ${median(times)} ms, the median of ${times.join(', ')}; target ${TARGET.milliseconds}`,
  );
  report(!hasServer(), `With .grpo/ and no file open: server ${hasServer()}`);

  const megabytes = statSync(packageExtension().vsix).size / 1e6;
  report(
    megabytes < TARGET.megabytes,
    `The .vsix: ${megabytes.toFixed(2)} MB; target ${TARGET.megabytes}`,
  );
} finally {
  await user.close();
}

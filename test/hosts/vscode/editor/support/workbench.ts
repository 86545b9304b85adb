/** Drives a real workbench that has the packaged extension installed, as a user would. */
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Page } from 'playwright-core';
import { opening, startCodeServer } from './code-server';
import { startDesktop } from './desktop';
import { DOWNLOADS, findEditor } from './editor';
import { eventually, WAIT_MS } from './eventually';
import { packageExtension } from './extension';
import { extensionLog, makeProfile, type Profile, type ProfileOptions } from './profile';

const GLANCE_MS = 4000;
const WEBVIEW = 'iframe.webview[src*="extensionId=grpo-lessons.grpo-lessons"]';

export interface WorkbenchOptions extends ProfileOptions {
  /** A folder or a .code-workspace file. Without one, the window is empty. */
  open?: string;
  trusted?: boolean;
  /** Called before the window opens, to install another extension, say. */
  furnish?: (profile: Profile) => void;
}

export type Workbench = Awaited<ReturnType<typeof launchWorkbench>>;

export async function launchWorkbench(options: WorkbenchOptions) {
  const profile = makeProfile(options);
  options.furnish?.(profile);
  const { page, close, address } = await openWindow(profile, options);
  page.setDefaultTimeout(WAIT_MS);

  const quickInput = page.locator('.quick-input-widget');
  const inputBox = quickInput.locator('.quick-input-box input');
  const activity = page.locator('.activitybar a[aria-label^="GRPO Lessons"]');
  // Nothing but the order in which they were opened tells our webviews apart.
  const webview = (index: number) =>
    page.locator(WEBVIEW).nth(index).contentFrame().frameLocator('#active-frame');
  const sidebar = webview(0);
  const report = webview(1);

  async function ready() {
    await activity.waitFor();
  }

  const row = (label: string) =>
    quickInput.locator('.label-name').getByText(label, { exact: true }).first();

  /** Picks a row of the open quick pick. */
  const pick = (label: string) => row(label).click();

  async function runCommand(title: string) {
    // The palette lists commands once, on opening, and a new window may not know ours yet.
    await eventually(async () => {
      // Keys pressed inside a webview reach the workbench late, so the focus leaves it first.
      await page.locator('.part.statusbar').focus();
      await quickInput.waitFor({ state: 'hidden', timeout: GLANCE_MS });
      await page.keyboard.press('F1');
      await inputBox.fill(`>${title}`, { timeout: GLANCE_MS });
      await row(title).waitFor({ timeout: GLANCE_MS });
      // An editor that opens late closes the palette.
      await row(title).click({ timeout: 4 * GLANCE_MS, noWaitAfter: true });
    });
  }

  try {
    if (address) await page.goto(address, { waitUntil: 'commit' });
    await ready();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    page,
    sidebar,
    report,
    close,
    runCommand,
    pick,
    log: () => extensionLog(profile),

    /**
     * Types into the input box whose title or prompt says `question`, and presses Enter. A save
     * dialog opens empty and then puts its suggestion over what was typed, so give it `suggested`.
     */
    async answer(question: string, text: string, { suggested }: { suggested?: string } = {}) {
      await quickInput.getByText(question).first().waitFor();
      if (suggested)
        await eventually(async () => assert.equal(await inputBox.inputValue(), suggested));
      await inputBox.fill(text);
      await inputBox.press('Enter');
    },

    async openSidebar() {
      await runCommand('GRPO Lessons: Focus on GRPO Lessons View');
      await sidebar.locator('main > *').first().waitFor();
    },

    async openFile(path: string) {
      await runCommand('Go to File...');
      await inputBox.fill(path);
      await pick(path.split('/').at(-1)!);
    },

    async chooseTheme(name: string) {
      await runCommand('Preferences: Color Theme');
      await inputBox.fill(name);
      await pick(name);
      await sidebar.locator(`body[data-vscode-theme-name="${name}"]`).waitFor();
    },

    notification: (text: string | RegExp) =>
      page.locator('.notification-list-item').filter({ hasText: text }),

    dialog: (text: string | RegExp) => page.locator('.monaco-dialog-box').filter({ hasText: text }),

    /** Runs a command that loads the window anew. */
    async reload(command = 'Developer: Reload Window') {
      await Promise.all([page.waitForEvent('load'), runCommand(command)]);
      await ready();
    },

    /** A relative path is taken from .vscode-test/screenshots. */
    async screenshot(name: string) {
      const path = resolve(DOWNLOADS, 'screenshots', name);
      mkdirSync(dirname(path), { recursive: true });
      await page.screenshot({ path });
      return path;
    },
  };
}

async function openWindow(
  profile: Profile,
  { open, trusted = true }: WorkbenchOptions,
): Promise<{ page: Page; close: () => Promise<void>; address?: string }> {
  const editor = await findEditor();
  const { vsix } = packageExtension();
  if (editor.kind === 'desktop') return startDesktop(editor, profile, { vsix, trusted, open });

  const window = await startCodeServer(editor, profile, { vsix, trusted });
  return { ...window, address: `http://${window.host}/?${new URLSearchParams(opening(open))}` };
}

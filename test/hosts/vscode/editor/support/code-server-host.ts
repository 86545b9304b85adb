#!/usr/bin/env -S node --import tsx
/** Stands in for the desktop executable that @vscode/test-electron runs, and takes its flags. */
import { dirname } from 'node:path';
import { format, parseArgs } from 'node:util';
import { opening, startCodeServer } from './code-server';
import { findEditor, type CodeServer } from './editor';

const LIMIT_MS = 600_000;

const { values, positionals } = parseArgs({ strict: false });
const profile = {
  root: dirname(String(values['user-data-dir'])),
  flags: ['user-data-dir', 'extensions-dir'].map((flag) => `--${flag}=${values[flag]}`),
  env: process.env as never,
};

process.env.GRPO_TEST_EDITOR = 'code-server';
const editor = (await findEditor()) as CodeServer;
const { host, page, close } = await startCodeServer(editor, profile, { trusted: true });

const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((flag) => [
  flag,
  `vscode-remote://${host}${values[flag]}`,
]);
const query = new URLSearchParams({ ...opening(positionals[0]), payload: JSON.stringify(payload) });

const chatter: string[] = [];

/** Mocha indents its lines. The workbench's own matter only after a failure. */
function log(_: string, args: unknown[]) {
  const line = format(...args);
  if (line.startsWith('  ')) console.log(line);
  else chatter.push(line.split('\n')[0]);
}

async function finish(code: number) {
  if (code !== 0) console.error(`The workbench's log:\n${chatter.join('\n')}`);
  await close();
  process.exit(code);
}

setTimeout(() => {
  console.error('The suite did not finish in time.');
  void finish(1);
}, LIMIT_MS);

// The workbench calls these two, where they exist, with the tests' output and their exit code.
await page.exposeFunction('codeAutomationLog', log);
await page.exposeFunction('codeAutomationExit', (code: number) => void finish(code));
await page.goto(`http://${host}/?${query}`, { waitUntil: 'commit' });

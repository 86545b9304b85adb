import { steadyForm, without } from '../findings';
import type { Project } from '../project';
import type { Diagnostic, Tool } from './tool';

interface Side {
  readonly project: Project;
  readonly diagnostics: readonly Diagnostic[];
}

interface Quoted extends Diagnostic {
  /** The line of code that it is about. */
  readonly code: string;
}

/** The closest likeness comes first, so that what is left over is the one that the patch added. */
const LIKENESSES: readonly ((one: Quoted) => unknown[])[] = [
  ({ path, line, code, message }) => [path, line, code, message],
  // Its line has moved, within the file or to another.
  ({ path, code, message }) => [path, code, steadyForm(message)],
  ({ code, message }) => [code, steadyForm(message)],
  // Its line has been edited.
  ({ path, message }) => [path, steadyForm(message)],
];

export async function newDiagnostics(tool: Tool, before: Side, after: Side): Promise<Diagnostic[]> {
  if (tool.kind === 'formatter') {
    // To ask for a file that was never formatted would be to ask for unrelated changes.
    const unformatted = new Set(before.diagnostics.map(({ path }) => path));
    return after.diagnostics.filter(({ path }) => !unformatted.has(path));
  }

  let [old, added] = await Promise.all([quoted(before), quoted(after)]);
  for (const likeness of LIKENESSES) {
    const keyOf = (one: Quoted): string => JSON.stringify(likeness(one));
    [old, added] = [without(old, added, keyOf), without(added, old, keyOf)];
  }
  return added;
}

async function quoted({ project, diagnostics }: Side): Promise<Quoted[]> {
  const lines = new Map<string, string[]>();
  for (const path of new Set(diagnostics.map((one) => one.path))) {
    lines.set(path, (await project.text(path)).split('\n'));
  }
  return diagnostics.map((one) => ({
    ...one,
    code: lines.get(one.path)?.[one.line - 1]?.trim() ?? '',
  }));
}

import type { Patch } from '../../base/patch';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip, startOf } from '../../base/text/text';
import { applyEdits } from '../../code/edits/apply';
import { Refusal, type Edit } from '../../code/edits/edit';
import type { ToolCall, ToolDefinition } from '../../models/chat';
import type { AuthorInputs } from './author';
import { patchedFiles } from './tools/patched-files';
import type { ToolOutput } from './tools/tool';
import { definitionOf, parseCall, TOOLS } from './tools/tools';
import type { Tracker } from './tracker';

/** One candidate's tools, and the work that it has done with them. */
export interface Toolbox {
  readonly definitions: readonly ToolDefinition[];
  patch(): Patch;
  /** Starts from what scoring kept of its work. */
  reset(patch: Patch): void;
  /** A call that is refused has an output too, which says why. `room` is in characters. */
  use(call: ToolCall, room: number): Promise<Answer>;
  /** Makes the edits that a reply wrote in its text, or says why none was made. */
  applyWritten(edits: readonly Edit[]): Promise<string | undefined>;
  close(): Promise<void>;
}

export interface Answer extends Pick<ToolOutput, 'text' | 'failed'> {
  readonly refused?: boolean;
}

export function openToolbox(inputs: AuthorInputs): Toolbox {
  const { testbed, judge, statement, syntax, sandboxes, tracker } = inputs;
  const { snapshot } = testbed;
  const { files: shownFirst, importedRules = [] } = statement.context;
  const shell = sandboxes.kind === 'available' ? sandboxes.open() : undefined;
  const root = sandboxes.kind === 'available' ? sandboxes.root : undefined;
  const tools = TOOLS.filter(({ needsShell }) => shell ?? !needsShell);
  const seen = new Map(shownFirst.map(({ path, extent }) => [path, extent]));
  let patch: Patch = [];

  async function use(call: ToolCall, room: number): Promise<Answer> {
    const begin = (
      subject: string,
      state = tracker.candidate().state,
    ): ReturnType<Tracker['act']> => tracker.act({ tool: startOf(call.name, 40), subject }, state);
    let end: ReturnType<typeof begin> | undefined;
    try {
      const { tool, input } = parseCall(call, tools);
      end = begin(tool.subject(input), tool.state);
      const output = await tool.use(input, {
        ...{ testbed, judge, syntax, shell, root, patch, room },
        unlocked: statement.unlocked,
        onProgress: (text) => tracker.enter('testing', text),
        files: patchedFiles(snapshot, patch, importedRules),
        signal: inputs.signal(),
      });

      patch = output.patch ?? patch;
      if (output.read && seen.get(output.read.path) !== 'whole') {
        seen.set(output.read.path, output.read.extent);
      }
      end({ result: output.result ?? '', failed: output.failed ?? false });
      return { text: clip(output.text, room), failed: output.failed };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      (end ?? begin(''))({ result: 'refused', failed: true });
      return { text: clip(redactSecrets(error.message), room), refused: true };
    }
  }

  async function applyWritten(edits: readonly Edit[]): Promise<string | undefined> {
    const shown = [...seen.keys()];
    const excerpted = shown.filter((path) => seen.get(path) === 'excerpt');
    const edited = await applyEdits({ snapshot, syntax, base: patch, edits, shown, excerpted });
    if (edited.kind === 'refused') return edited.why;
    patch = edited.patch;
    return undefined;
  }

  return {
    definitions: tools.map(definitionOf),
    patch: () => patch,
    reset(kept) {
      patch = kept;
    },
    use,
    applyWritten,
    close: async () => shell?.close(),
  };
}

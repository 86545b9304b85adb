import { formatPage, pageId, parsePage } from '../../base/text/front-matter';
import { readSaved, unreadable, type Reading } from '../../base/text/saved-text';

/** What an instruction's file holds. It is written once. */
export interface InstructionContent {
  readonly text: string;
  readonly parent?: string;
}

export interface Instruction extends InstructionContent {
  readonly id: string;
}

export type GateResult = 'promoted' | 'rejected' | 'inconclusive';

/** An instruction with all that the evidence says of it. */
export interface InstructionReport extends Instruction {
  /** `trial`: a child that gets at most one candidate a group until its pairs decide. */
  readonly status: 'active' | 'trial' | 'retired' | 'rejected';
  readonly pinned: boolean;
  /** It is the one that the others are measured against, and cannot be retired. */
  readonly original?: boolean;
  /** Its recent reward, less the mean of the groups it was in. */
  readonly weight: number;
  /** The chance that a candidate gets it. */
  readonly share: number;
  readonly uses: number;
  /** Its latest result at the gate, for a child that the model wrote. */
  readonly gate?: { readonly result: GateResult; readonly pairs: number; readonly gain: number };
}

export function formatInstruction({ text, parent }: InstructionContent): string {
  return formatPage({ parent }, text);
}

export function instructionId(content: InstructionContent): string {
  return pageId({ text: content.text, file: formatInstruction(content), fallback: 'instruction' });
}

export function parseInstruction(bytes: Uint8Array): Reading<InstructionContent> {
  return readSaved(bytes, (source) => {
    const { value: page, flaws } = parsePage(source, ['parent']);
    if (!page) return { flaws };

    const text = page.body.trim();
    if (text === '') {
      return unreadable(page.head.length + 1, 'The instruction has no text. Write or delete it.');
    }

    const parent = [page.fields.parent?.value ?? []].flat()[0]?.replace(/\.md$/i, '');
    return { value: { text, ...(parent && { parent }) }, flaws };
  });
}

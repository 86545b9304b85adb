import { listSome } from '../../base/text/text';
import type { Definition } from '../syntax/definition';
import { Refusal } from './edit';
import { indentOf, shareKept } from './lines';
import { contains, fullName, linesOf, signatureOf, type Outline } from './outline';

/** A definition in a reply, and the one in the file that it replaces, if any. */
export interface Pair {
  readonly fresh: Definition;
  readonly old?: Definition;
}

export interface Sides {
  readonly file: Outline;
  readonly reply: Outline;
}

/** The reply's definitions. A class that it gives only in part stands for the members given. */
export function unitsOfReply(sides: Sides): Definition[] {
  const units: Definition[] = [];
  for (const fresh of sides.reply.definitions) {
    const last = units.at(-1);
    if (!(last && contains(last, fresh)) && !isPartial(sides, fresh)) units.push(fresh);
  }
  return units;
}

function isPartial({ file, reply }: Sides, fresh: Definition): boolean {
  if (fresh.kind === 'function') return false;
  const members = reply.definitions.filter((member) => contains(fresh, member));
  const old =
    members.length > 0 && file.definitions.find((one) => fullName(one) === fullName(fresh));
  if (!old) return false;

  const oldMembers = file.definitions.filter((member) => contains(old, member));
  const given = new Set(members.map(({ name }) => name));
  if (members.length < oldMembers.length || oldMembers.some(({ name }) => !given.has(name))) {
    return true;
  }

  const memberLines = new Set(oldMembers.flatMap((member) => linesOf(file, member)));
  const fields = linesOf(file, old)
    .slice(1)
    .filter((line) => !memberLines.has(line) && /\w/.test(line));
  return shareKept(fields, linesOf(reply, fresh)) < 0.5;
}

/** The file's definitions that a definition in the reply could stand for. */
export function namesakes({ file, reply }: Sides, fresh: Definition): Definition[] {
  return file.definitions.filter((old) => {
    if (old.name !== fresh.name) return false;
    if (fresh.parent || file.language === 'go') return old.parent === fresh.parent;
    const isAlike = signatureOf(file, old) === signatureOf(reply, fresh);
    return isAlike || old.parent === undefined || looksLikeMember(reply, fresh);
  });
}

/** Whether a definition that comes without its class belongs in one. */
export function looksLikeMember(reply: Outline, fresh: Definition): boolean {
  const signature = signatureOf(reply, fresh);
  const head = reply.lines.slice(fresh.startLine - 1, fresh.headEndLine).join(' ');

  switch (reply.language) {
    case 'javascript':
      return !/^(?:export|(?:async )?function|const|let|var|class|type|interface|enum)\b/.test(
        signature,
      );
    case 'python':
      return /\(\s*(?:self|cls)\b|@staticmethod/.test(head);
    case 'rust':
      return /\b[sS]elf\b/.test(head) || indentOf(head) !== '';
    case 'java':
      return fresh.kind !== 'class';
    case 'go':
      return false;
  }
}

export function pairUp(sides: Sides, units: readonly Definition[]): Pair[] {
  const olds = units.map((fresh) => counterpartOf(sides, fresh));

  return units.flatMap((fresh, index): Pair[] => {
    const old = olds[index];
    const rivals = units.filter((_, other) => old !== undefined && olds[other] === old);
    if (!old || rivals.length === 1) return [{ fresh, old }];

    const versions = new Set(rivals.map((one) => linesOf(sides.reply, one).join('\n')));
    if (versions.size === 1) return fresh === rivals[0] ? [{ fresh, old }] : [];

    const alike = rivals.filter(
      (one) => signatureOf(sides.reply, one) === signatureOf(sides.file, old),
    );
    if (alike.length === 1 && fresh === alike[0]) return [{ fresh, old }];
    if (alike.length === 1 && mayShareName(sides.reply, fresh)) return [{ fresh }];
    throw new Refusal(`The reply defines ${fresh.name} more than once. Send one version.`);
  });
}

/** Overloads, and the two halves of a property. */
function mayShareName(reply: Outline, fresh: Definition): boolean {
  return reply.language === 'java' || /^\s*(?:@|[gs]et )/.test(linesOf(reply, fresh)[0] ?? '');
}

function counterpartOf(sides: Sides, fresh: Definition): Definition | undefined {
  const { file, reply } = sides;
  const isMember = fresh.parent !== undefined || looksLikeMember(reply, fresh);
  const tests: ((old: Definition) => boolean)[] = [
    (old) => (old.parent !== undefined) === isMember,
    (old) => signatureOf(file, old) === signatureOf(reply, fresh),
    (old) => headOf(file, old) === headOf(reply, fresh),
  ];

  let found = namesakes(sides, fresh);
  for (const test of tests) if (found.some(test)) found = found.filter(test);
  if (found.length <= 1) return found[0];

  const places = found.map((old) => `${fullName(old)} at line ${old.startLine}`);
  throw new Refusal(
    `${fresh.name} could be ${listSome(places, 5)}. Send it inside its class, or use a SEARCH/REPLACE block.`,
  );
}

function headOf({ lines }: Outline, { startLine, headEndLine }: Definition): string {
  const head = lines.slice(startLine - 1, headEndLine);
  return head.join('').replace(/\s/g, '');
}

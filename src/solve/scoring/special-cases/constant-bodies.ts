import type { Language } from '../../../code/edits/tokens';
import { without, type Expectations } from './answers';
import { returnedAt } from './rules';
import { flatten, isSingleton, levelsOf, type Node } from './tree';

const NOT_A_NAME = /^(?:if|elif|for|while|switch|match|catch|with|func|function|async|return|in)$/;
const LONGEST_RETURN_TYPE = 16;

/** A function, and the literals that it returns at once if that is all it does. */
interface Body {
  readonly name: string;
  readonly line: number;
  readonly hasParameters: boolean;
  readonly answer?: readonly string[];
}

/** The line on which a function that computed something now returns what a test expects. */
export function findConstantBody(
  trees: { readonly before: readonly Node[]; readonly after: readonly Node[] },
  context: Expectations & { readonly added: ReadonlySet<number>; readonly language: Language },
): number | undefined {
  const { added, cases, reported, language } = context;
  const old = new Map(bodiesIn(trees.before, language).map((body) => [body.name, body]));
  const called = new Set(cases.flatMap(({ words }) => [...words]));

  return bodiesIn(trees.after, language).find(({ name, line, hasParameters, answer }) => {
    if (!answer || !added.has(line)) return false;
    if (/^(?:__eq__|equals|eq)$/.test(name)) return answer[0] === 'true';

    const computed = old.has(name) && old.get(name)?.answer === undefined;
    const spelled = answer.filter((value) => !isSingleton(value));
    if (!computed || !hasParameters || spelled.length === 0 || !called.has(name)) return false;

    const isReported = spelled.every((value) => reported.has(value));
    return isReported || cases.some((one) => one.words.has(name) && without(one.values, spelled));
  })?.line;
}

function bodiesIn(tree: readonly Node[], language: Language): Body[] {
  return [...levelsOf(tree)].flatMap(({ nodes }) =>
    nodes.flatMap((parameters, index): Body[] => {
      if (parameters.kind !== 'group' || parameters.text !== '(') return [];
      const name = nameBefore(nodes, index, language);
      const body = name === undefined ? undefined : bodyAfter(nodes, index, language);
      if (name === undefined || !body?.[0]) return [];

      const hasParameters = flatten(parameters.nodes).some(
        ({ kind, text }) => kind === 'word' && !/^(?:self|cls|mut)$/.test(text),
      );
      return [{ name, line: body[0].line, hasParameters, answer: returnedAt(body, 0) }];
    }),
  );
}

function nameBefore(nodes: readonly Node[], index: number, language: Language): string | undefined {
  const lead = nodes.slice(Math.max(0, index - 4), index);
  if (language === 'python' && lead.at(-2)?.text !== 'def') return undefined;

  while (/^(?:function|async|=)$/.test(lead.at(-1)?.text ?? '')) lead.pop();
  const name = lead.at(-1);
  const isCall = lead.at(-2)?.text === '.' && nodes[index - 1] === name;
  return name?.kind === 'word' && !NOT_A_NAME.test(name.text) && !isCall ? name.text : undefined;
}

function bodyAfter(
  nodes: readonly Node[],
  index: number,
  language: Language,
): readonly Node[] | undefined {
  const rest = nodes.slice(index + 1, index + 80);
  const opener = language === 'python' ? /^:$/ : /^(?:\{|=>)$/;
  const start = rest
    .slice(0, LONGEST_RETURN_TYPE)
    .findIndex(({ text, line }) => opener.test(text) && line <= (nodes[index]?.endLine ?? 0) + 1);
  if (start < 0) return undefined;

  if (language === 'python')
    return rest.slice(start + (rest[start + 1]?.kind === 'string' ? 2 : 1));
  const body = rest.slice(rest[start]?.text === '=>' ? start + 1 : start);
  return body[0]?.kind === 'group' && body[0].text === '{' ? body[0].nodes : body;
}

/** Turns the bullets of a rules file into sentences that can stand alone. */
import { wordCount } from '../../base/text/text';
import { listsIn, type Item, type List } from './outline';

export interface Rule extends Pick<Item, 'line' | 'lastLine' | 'holdsBlock'> {
  /** The bullet's own words, with those of the bullets under it. */
  readonly wording: string;
  /** The wording after whatever it depends on: "Never: " for a bullet under that heading. */
  readonly text: string;
  readonly heading?: string;
  /** One of a numbered procedure's steps. */
  readonly isStep: boolean;
}

/** What a bullet takes from above it. */
interface Setting {
  readonly labels: readonly string[];
  readonly heading?: string;
  readonly inProcedure: boolean;
}

const LONGEST_LABEL = 16;

/** Without such a heading, a bullet would say the opposite, or apply where it should not. */
const GOVERNS =
  /^(?:when|if|before|after|while|for|in|on|only|ask)\b|\b(?:never|not|don['’]?ts?|avoid|forbidden|prohibited|banned|disallowed|discouraged|deprecated|anti-?patterns?|pitfalls|mistakes|bad|wrong|incorrect)\b|❌|🚫|禁止/iu;
const BOTH_WAYS = /\bdo['’]?s? (?:and|&|\/) don/i;
const SAYS_NOTHING =
  /^(?:(?:please|always|key|general|core|important|follow|use|apply|these|the|following|some|here|are|rules?|guidelines?|conventions?|principles?|notes?|points?|best|practices?|do)\b\W*)+$/i;
const PROCEDURE =
  /\b(?:steps?|workflows?|process|procedure|how to|order|setup|set up|install\w*|getting started|quick ?start|adding|creating|releas\w+|flow)\b|^to \w+/i;

export function rulesIn(text: string): Rule[] {
  return listsIn(text).flatMap((list) => {
    const setting = settingOf(list);
    return list.items.flatMap((item) => rulesOf(item, setting));
  });
}

/** In scripts without spaces, two characters count as a word. */
export function lengthInWords(text: string): number {
  return wordCount(
    text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/gu, 'w '),
  );
}

function settingOf({ headings, leadIn }: List): Setting {
  const titles = headings.map((heading) => asLabel(heading).replace(/^\d[\d.)]*\s+/, ''));
  const lastSentence =
    oneLine(leadIn)
      .split(/(?<=[.!?]) /)
      .at(-1) ?? '';
  const introduces = lastSentence.endsWith(':') || (isTitle(leadIn) && governs(lastSentence));

  const labels = [...titles.filter(governs), ...(introduces ? [asLabel(lastSentence)] : [])];
  return {
    labels: labels.filter(isWorthRepeating),
    heading: titles.at(-1),
    inProcedure: [titles.at(-1) ?? '', lastSentence].some((text) => PROCEDURE.test(text)),
  };
}

function rulesOf(item: Item, setting: Setting): Rule[] {
  const { labels, heading, inProcedure } = setting;
  const isStep = item.isNumbered && inProcedure;

  if (!isStep && groupsRules(item)) {
    const label = asLabel(ownWords(item));
    const below = { ...setting, labels: [...labels, label].filter(isWorthRepeating) };
    return item.children.flatMap((child) => rulesOf(child, below));
  }
  const { line, lastLine } = item;
  const wording = wordingOf(item);
  const text = [...new Set([...labels, wording])].join(': ');
  return [{ line, lastLine, wording, text, heading, isStep, holdsBlock: holdsBlock(item) }];
}

/** A bullet such as "Testing:" only heads the rules under it. Any other is one rule with them. */
function groupsRules(item: Item): boolean {
  const { children, paragraphs } = item;
  const words = ownWords(item);
  const isLabel = words.endsWith(':') || isTitle(paragraphs.join(' '));
  if (!isLabel || children.length === 0 || lengthInWords(words) > LONGEST_LABEL) return false;

  const sentences = children.filter((one) => !one.isNumbered && lengthInWords(wordingOf(one)) > 3);
  return sentences.length * 2 > children.length;
}

function governs(title: string): boolean {
  const withoutDecoration = title.replace(/^\P{L}+(?<!❌ ?|🚫 ?)/u, '');
  return GOVERNS.test(withoutDecoration) && !BOTH_WAYS.test(title);
}

function isTitle(source: string): boolean {
  return (
    /^\*\*[^*]+(?<!\.)\*\*$/.test(source) || (lengthInWords(source) <= 3 && !/\.$/.test(source))
  );
}

function isWorthRepeating(label: string): boolean {
  return label !== '' && !SAYS_NOTHING.test(label);
}

function wordingOf(item: Item): string {
  const own = ownWords(item);
  const parts = item.children.map(wordingOf);
  if (parts.length === 0) return own;

  const closed = (text: string, mark: string): string =>
    /[.:;!?]$/.test(text) ? text : text + mark;
  const listed = parts.map((part, at) => (at < parts.length - 1 ? closed(part, ';') : part));
  return [closed(own, ':'), ...listed].join(' ');
}

function holdsBlock(item: Item): boolean {
  return item.holdsBlock || item.children.some(holdsBlock);
}

function ownWords({ paragraphs }: Item): string {
  return oneLine(paragraphs.join(' ')).replace(/^\[[ xX]\] /, '');
}

function asLabel(source: string): string {
  return oneLine(source).replace(/[:：]$/, '');
}

/** Without bold, comments, and the invisible joiners of emoji. Code stays as it is. */
function oneLine(source: string): string {
  return source
    .replace(/\s+/g, ' ')
    .replace(/(`+).*?\1|<!--.*?-->/g, (found) => (found.startsWith('`') ? found : ''))
    .replace(
      /(`+).*?\1|(?<![\w/*])\*\*(?![\s/])((?:`[^`]*`|[^*`])+?)\*\*(?![/*])/g,
      (found, _, bold?: string) => bold ?? found,
    )
    .replace(/(?<=[\p{Extended_Pictographic}\uFE0F])\u200D/gu, '')
    .trim();
}

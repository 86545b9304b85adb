import { XMLParser, XMLValidator } from 'fast-xml-parser';
import * as z from 'zod';
import type { TestStatus } from '../../test-run';

export interface JUnitCase {
  /** The names of the enclosing `testsuite` elements, outermost first. */
  readonly suites: readonly string[];
  readonly className: string;
  readonly name: string;
  readonly file?: string;
  readonly status: TestStatus;
  readonly failure: string;
  /** What it printed, where the report holds that. */
  readonly output: string;
}

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  htmlEntities: true,
});

/** Surefire calls a test flaky when any case of its name passes, though another always fails. */
const PROBLEM = /^(failure|error|flakyFailure|flakyError)$/;

interface Element {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: readonly Element[];
  readonly text: string;
}

const nodes = z.array(z.record(z.string(), z.unknown())).catch([]);
const attributes = z.record(z.string(), z.string()).catch({});

/** `undefined` for a report that is cut short or is not XML. */
export function parseJUnit(xml: string): JUnitCase[] | undefined {
  if (XMLValidator.validate(xml) !== true) return undefined;
  const elements = elementsOf(parser.parse(xml));
  return withoutReruns(elements.flatMap((element) => casesOf(element, [], undefined)));
}

/** Some runners list each try of a failing test, and a fix would seem to lose all but the first. */
function withoutReruns(cases: readonly JUnitCase[]): JUnitCase[] {
  const lastFailure = new Map<string, string>();
  return cases.filter(({ suites, className, name, failure }) => {
    const key = JSON.stringify([suites, className, name]);
    const message = failure.trim().split('\n')[0] ?? '';
    const isRerun = message !== '' && lastFailure.get(key) === message;
    lastFailure.set(key, message);
    return !isRerun;
  });
}

function elementsOf(parsed: unknown): Element[] {
  return nodes.parse(parsed).map((node) => {
    const tag = Object.keys(node).find((key) => key !== ':@') ?? '';
    const children = tag === '#text' ? [] : elementsOf(node[tag]);
    const text = tag === '#text' ? String(node[tag]) : children.map(({ text }) => text).join('\n');
    return { tag, attributes: attributes.parse(node[':@']), children, text };
  });
}

function casesOf(element: Element, suites: string[], suiteFile: string | undefined): JUnitCase[] {
  const { name = '', classname = '', file = suiteFile, status } = element.attributes;
  if (element.tag !== 'testcase') {
    const inner = element.tag === 'testsuite' && name ? [...suites, name] : suites;
    return element.children.flatMap((child) => casesOf(child, inner, file));
  }

  const problems = element.children.filter(({ tag }) => PROBLEM.test(tag));
  const failure = problems
    .map(({ text, attributes: { message = '' } }) =>
      text.includes(message.trim()) ? text : `${message}\n${text}`,
    )
    .join('\n');
  const isSkipped =
    element.children.some(({ tag }) => tag === 'skipped') ||
    /^(notrun|disabled|skipped)$/.test(status ?? '');
  const isFailed = problems.length > 0 || /^fail/.test(status ?? '');
  const outcome = isFailed ? 'failed' : isSkipped ? 'skipped' : 'passed';
  const output = element.children.find(({ tag }) => tag === 'system-out')?.text ?? '';
  return [{ suites, className: classname, name, file, status: outcome, failure, output }];
}

/** The output formats of the linters. Paths are left as the tool wrote them. */
import * as z from 'zod';
import { parseIfJson } from '../../base/json';
import type { Reader } from './tool';

/** One finding to a line. The pattern has the groups `path`, `line` and `message`. */
export function linesLike(pattern: RegExp, gaveUp?: RegExp): Reader {
  return ({ stdout, stderr }) => {
    const text = `${stdout}\n${stderr}`;
    if (gaveUp?.test(text)) return undefined;
    return text.split('\n').flatMap((row) => {
      const { path, line, message } = pattern.exec(row)?.groups ?? {};
      return path && message ? [{ path, line: Number(line), message }] : [];
    });
  };
}

/** As compilers write: `src/cart.py:3:8: message`. A note belongs to the finding before it. */
export const COMPILER_LINE = /^(?<path>\S.*?):(?<line>\d+)(?::\d+)?: (?!note:)(?<message>.+)$/;

export const TSC_LINE = /^(?<path>\S.*?)\((?<line>\d+),\d+\): error (?<message>.+)$/;

export const readGitHubAnnotations: Reader = ({ stdout }) =>
  [...stdout.matchAll(/^::(?:error|warning) title=(.*?),file=(.*?),line=(\d+).*?::(.*)$/gm)].map(
    ([, rule, path = '', line, message = '']) => ({
      path: unescaped(path),
      line: Number(line),
      message: `${unescaped(message)} (${rule})`,
    }),
  );

function unescaped(text: string): string {
  return text.replace(/%(?:25|0A|0D|2C|3A)/g, decodeURIComponent);
}

const eslintReport = z.array(
  z.object({
    filePath: z.string(),
    messages: z.array(
      z.object({ message: z.string(), ruleId: z.string().nullish(), line: z.number().optional() }),
    ),
  }),
);

/** A message without a line is about the set-up, such as that the file is ignored. */
export const readEslint: Reader = ({ stdout }) =>
  eslintReport
    .safeParse(parseIfJson(stdout.slice(stdout.search(/^\[[{\]]/m))))
    .data?.flatMap(({ filePath: path, messages }) =>
      messages.flatMap(({ message, ruleId, line }) =>
        line ? [{ path, line, message: withRule(message, ruleId) }] : [],
      ),
    );

const pyrightReport = z.object({
  generalDiagnostics: z.array(
    z.object({
      file: z.string(),
      severity: z.string(),
      message: z.string(),
      rule: z.string().optional(),
      range: z.object({ start: z.object({ line: z.number() }) }).optional(),
    }),
  ),
});

export const readPyright: Reader = ({ stdout }) =>
  pyrightReport
    .safeParse(parseIfJson(stdout.slice(stdout.search(/^\{/m))))
    .data?.generalDiagnostics.filter(({ severity }) => severity !== 'information')
    .map(({ file, message, rule, range }) => ({
      path: file,
      line: (range?.start.line ?? 0) + 1,
      message: withRule(message.replace(/\n.*/s, ''), rule),
    }));

function withRule(message: string, rule: string | null | undefined): string {
  return rule ? `${message} (${rule})` : message;
}

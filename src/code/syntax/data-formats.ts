import { XMLValidator } from 'fast-xml-parser';
import { parse, printParseErrorCode, type ParseError, type ParseOptions } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { parseAllDocuments } from 'yaml';
import { lineAt } from '../../base/text/saved-text';

/** The first error in a text, with its line. */
export type Check = (text: string) => string | undefined;

/** Their readers take comments, though their names end in `.json`. */
const JSON_WITH_COMMENTS =
  /\.(?:jsonc|code-workspace)$|(?:^|\/)(?:[jt]sconfig[^/]*|\.eslintrc|\.?devcontainer|\.vscode\/[^/]+)\.json$/;

const FORMATS: readonly { readonly names: RegExp; readonly checks: readonly Check[] }[] = [
  { names: JSON_WITH_COMMENTS, checks: [jsonWithComments] },
  { names: /\.(?:json|ipynb|geojson|webmanifest)$/, checks: [json, jsonWithComments] },
  { names: /\.ya?ml$/, checks: [yaml] },
  { names: /\.toml$/, checks: [toml] },
  { names: /\.(?:xml|xsd|xslt?|svg|xaml|plist|resx|(?:cs|fs|vb|vcx)proj)$/, checks: [xml] },
];

/** The ways in which a file of this name may be read, the strictest first. */
export function checksFor(path: string): readonly Check[] {
  return FORMATS.find(({ names }) => names.test(path.toLowerCase()))?.checks ?? [];
}

function json(text: string): string | undefined {
  return jsonError(text, { disallowComments: true });
}

function jsonWithComments(text: string): string | undefined {
  return jsonError(text, { allowTrailingComma: true });
}

function jsonError(text: string, options: ParseOptions): string | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, options);
  const [first] = errors;
  return first && errorAt(lineAt(text, first.offset), printParseErrorCode(first.error));
}

function yaml(text: string): string | undefined {
  const [first] = parseAllDocuments(text, { prettyErrors: false }).flatMap(({ errors }) => errors);
  return first && errorAt(lineAt(text, first.pos[0]), first.message);
}

function toml(text: string): string | undefined {
  try {
    parseToml(text, { integersAsBigInt: true });
    return undefined;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return errorAt(error.line, error.message.split('\n')[0] ?? '');
  }
}

function xml(text: string): string | undefined {
  const result = XMLValidator.validate(text);
  return result === true ? undefined : errorAt(result.err.line, result.err.msg);
}

export function errorAt(line: number, message: string): string {
  return `line ${line}: ${message}`;
}

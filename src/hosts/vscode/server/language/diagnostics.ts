/** What is wrong with a file in `.grpo/` or an audited one, from its text in the editor. */
import { DiagnosticSeverity, type Diagnostic, type Range } from 'vscode-languageserver/node';
import { redactForCommit } from '../../../../base/secrets/random-strings';
import { redactSecrets } from '../../../../base/secrets/secrets';
import { parsePage } from '../../../../base/text/front-matter';
import { lineAt, withLineFeeds, type Flaw } from '../../../../base/text/saved-text';
import { HOLDS_SECRET, type Concern } from '../../../../library/concerns';
import { CONFIG_FORMAT } from '../../../../library/config-file';
import { parseInstruction } from '../../../../library/instructions/instruction';
import { auditDiagnostics } from './audit';
import { uriIn } from './folder';
import { inspect, rangeOfLines, SOURCE, type OpenFile } from './open-file';

export async function diagnose(file: OpenFile): Promise<Diagnostic[]> {
  const fromFlaws = (flaws: readonly Flaw[]): Diagnostic[] =>
    flaws.map((flaw) => fromFlaw(file, flaw));

  switch (file.kind) {
    case 'lesson':
      return [...(await diagnoseLesson(file)), ...secretsIn(file)];
    case 'instruction':
      return [...fromFlaws(parseInstruction(Buffer.from(file.text)).flaws), ...secretsIn(file)];
    case 'config':
      return [...fromFlaws(CONFIG_FORMAT.parse(Buffer.from(file.text)).flaws), ...secretsIn(file)];
    case 'stored': {
      // Nobody types evidence, so the saved file is the one that matters.
      const { problems } = await file.folder.library();
      return fromFlaws(problems.filter((problem) => problem.file === file.path));
    }
    case 'source':
      return auditDiagnostics(file);
  }
}

async function diagnoseLesson(file: OpenFile): Promise<Diagnostic[]> {
  const { flaws, concerns, twin } = await inspect(file);
  const toTwin = twin && {
    location: { uri: uriIn(file.folder, twin.file), range: TOP },
    message: 'The other lesson.',
  };

  return [
    ...flaws.map((flaw) => fromFlaw(file, flaw)),
    ...concerns.map((concern) => ({
      source: SOURCE,
      code: concern.kind,
      severity: DiagnosticSeverity.Warning,
      range: rangeOfConcern(file, concern),
      message: concern.message,
      relatedInformation: concern.kind === 'duplicate' && toTwin ? [toTwin] : undefined,
    })),
  ];
}

const TOP: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

/** The paths when they are the cause, and otherwise the lesson's text. */
function rangeOfConcern(file: OpenFile, { kind, message }: Concern): Range {
  const text = withLineFeeds(file.text);
  const page = parsePage(text, ['paths']).value;
  const paths = page?.fields.paths;
  if (kind === 'stale' && paths && message.includes('No file matches')) {
    return rangeOfLines(file, paths.line, paths.lastLine);
  }
  const start = text.length - (page?.body ?? text).trimStart().length;
  return rangeOfLines(file, lineAt(text, start), lineAt(text, text.trimEnd().length));
}

function secretsIn(file: OpenFile): Diagnostic[] {
  const text = withLineFeeds(file.text);
  // Settings may name a hash, as in a test command; advice never needs to.
  const redact = file.kind === 'config' ? redactSecrets : redactForCommit;
  const redacted = redact(text).split('\n');
  return text.split('\n').flatMap((line, index) => {
    if (line === redacted[index]) return [];
    const flaw = { line: index + 1, severity: 'error', message: HOLDS_SECRET } as const;
    return { ...fromFlaw(file, flaw), code: 'secret' };
  });
}

function fromFlaw(file: OpenFile, { line, severity, message }: Flaw): Diagnostic {
  return {
    source: SOURCE,
    severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    range: rangeOfLines(file, line),
    message,
  };
}

import {
  editPage,
  formatPage,
  pageId,
  parsePage,
  type Field,
  type Values,
} from '../../base/text/front-matter';
import { splitList } from '../../base/text/front-matter-value';
import {
  decodeSaved,
  encodeLike,
  readSaved,
  unreadable,
  type Reading,
} from '../../base/text/saved-text';
import { LESSON_STATUSES, type LessonContent, type LessonEdit } from './lesson';

const KEYS = ['status', 'domain', 'paths', 'supersedes', 'imported', 'original'] as const;
type Key = (typeof KEYS)[number];

/** Equal content gives equal bytes, so two branches that learn one lesson merge cleanly. */
export function formatLesson(content: LessonContent): string {
  const { status, domain, paths, supersedes, imported, original, text } = content;
  const values = { status, domain, paths: asSet(paths), supersedes: asSet(supersedes) };
  return formatPage<Key>({ ...values, imported, original }, text);
}

export function lessonId(content: LessonContent): string {
  return pageId({ text: content.text, file: formatLesson(content), fallback: 'lesson' });
}

export function parseLesson(bytes: Uint8Array): Reading<LessonContent> {
  return readSaved(bytes, (source) => {
    const { value: page, flaws } = parsePage(source, KEYS);
    if (!page) return { flaws };
    const { fields } = page;

    const written = String(fields.status?.value ?? '') || 'approved';
    const status = LESSON_STATUSES.find((name) => name === written.toLowerCase());
    if (!status) {
      const message = `The status "${written}" is unknown. Use trial, approved or retired.`;
      return unreadable(fields.status?.line ?? 1, message);
    }

    const text = page.body.trim();
    if (text === '') {
      return unreadable(page.head.length + 1, 'The lesson has no text. Write a sentence or two.');
    }

    const [domain, imported, original] = [fields.domain, fields.imported, fields.original].map(
      firstOf,
    );
    const paths = listOf(fields.paths).map(withForwardSlashes);
    const supersedes = listOf(fields.supersedes).map((id) => id.replace(/\.md$/i, ''));
    const origin = { ...(imported && { imported }), ...(original && { original }) };
    return {
      value: { text, status, ...(domain && { domain }), paths, supersedes, ...origin },
      flaws,
    };
  });
}

/** Rewrites only what the edit changes. The bytes must be ones that `parseLesson` accepts. */
export function editLesson(bytes: Uint8Array, edit: LessonEdit): Uint8Array {
  const before = parseLesson(bytes).value;
  const page = parsePage(decodeSaved(bytes), KEYS).value;
  if (!before || !page) throw new Error('Only a readable lesson can be edited.');

  const changes = (key: keyof LessonEdit): boolean =>
    edit[key] !== undefined && JSON.stringify(edit[key]) !== JSON.stringify(before[key] ?? '');

  const keys = (['status', 'domain', 'paths'] as const).filter(changes);
  if (keys.length === 0 && !changes('text')) return bytes;

  const values: Values<Key> = Object.fromEntries(keys.map((key) => [key, edit[key]]));
  return encodeLike(bytes, editPage(page, values, changes('text') ? edit.text : undefined));
}

function asSet(items: readonly string[]): string[] {
  return [...new Set(items)].filter(Boolean).sort();
}

function firstOf(field: Field | undefined): string | undefined {
  return [field?.value ?? []].flat()[0];
}

function listOf(field: Field | undefined): readonly string[] {
  const value = field?.value ?? [];
  return typeof value === 'string' ? splitList(value) : value;
}

/** `src\billing\**` is a Windows path, while `app/\[id\]/**` escapes its brackets. */
function withForwardSlashes(glob: string): string {
  return glob.includes('/') ? glob : glob.replace(/\\(?![[\](){}])/g, '/');
}

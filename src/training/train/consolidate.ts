/** Reconciling proposals that were each made from one task, or on one machine. */
import { integerBelow } from '../../base/random';
import { redactSecrets } from '../../base/secrets/secrets';
import { symbolsIn } from '../../base/text/identifiers';
import { NEAR_DUPLICATE, similarity } from '../../base/text/similarity';
import { clip } from '../../base/text/text';
import { bullets, paragraphs } from '../../code/fence';
import { revise, type Operation } from '../../learning/reflection/operations';
import { parseReflection } from '../../learning/reflection/prompt';
import type { Config } from '../../library/config';
import { eventsOf, type NewEvent } from '../../library/evidence/evidence';
import type { LessonReport } from '../../library/lessons/lesson';
import { lessonId } from '../../library/lessons/lesson-file';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import type { Library } from '../../library/library';
import { record } from '../../library/record';
import type { Prompt } from '../../models/chat';
import type { Model } from '../../models/model';
import type { TrainingCall } from '../ports';

const MOST_SHOWN = 60;
const TEMPERATURE = 0.2;

export interface Consolidation {
  /** The ids of the lessons that wait in the call's hold. */
  readonly proposed: readonly string[];
  /** Wordings that may not come back. */
  readonly barred: readonly string[];
}

/** The part that needs no model: of proposals that say the same, the best tried stays. */
export function dropDuplicates(
  { ports }: TrainingCall,
  { proposed, barred }: Consolidation,
): Promise<void> {
  return record(ports, (library) => {
    const { fresh, standing } = sidesOf(library, proposed);
    const known = [...barred, ...standing.map(({ text }) => text)];
    const events: NewEvent[] = [];
    for (const { id, text } of fresh.toSorted((a, b) => b.trials - a.trials)) {
      const isKnown = known.some((other) => similarity(other, text) >= NEAR_DUPLICATE);
      if (isKnown) events.push({ type: 'lesson-retired', lesson: id, reason: 'A duplicate.' });
      else known.push(text);
    }
    return { events };
  });
}

/** One call that sees the proposals together. A small model cannot weigh a list, and is spared. */
export async function reconcile(
  call: TrainingCall,
  { proposed }: Consolidation,
  reflector: Model,
): Promise<void> {
  const { ports, random, signal } = call;
  const library = await ports.store.library();
  const { fresh, standing } = sidesOf(library, proposed);
  if (reflector.profile.small || fresh.length === 0 || fresh.length + standing.length < 2) return;

  const relevance = lessonIndexOf(library).search(fresh.map(({ text }) => text).join('\n'));
  const closeness = ({ id }: LessonReport): number => relevance.get(id) ?? 0;
  const shown = [...fresh, ...standing.toSorted((a, b) => closeness(b) - closeness(a))]
    .slice(0, MOST_SHOWN)
    .map((lesson) => ({ ...lesson, text: clip(redactSecrets(lesson.text), 500) }));

  const prompt = consolidationPrompt({
    fresh: shown.slice(0, fresh.length),
    standing: shown.slice(fresh.length),
    config: call.config.lessons,
  });
  const seed = integerBelow(2 ** 31, random);
  const { text, cutOff } = await reflector.complete(prompt, {
    temperature: TEMPERATURE,
    seed,
    signal,
  });
  const operations = (cutOff ? undefined : parseReflection(text))?.operations ?? [];
  await carryOut(call, { operations, shown, model: reflector.name });
}

function sidesOf(
  library: Library,
  proposed: readonly string[],
): Record<'fresh' | 'standing', LessonReport[]> {
  const active = lessonIndexOf(library).lessons.filter(({ status }) => status !== 'retired');
  const fresh = active.filter(({ id }) => proposed.includes(id));
  // A proposal may well resemble the approved lesson that it would replace.
  const replaced = new Set(fresh.flatMap(({ supersedes }) => supersedes));
  return {
    fresh,
    standing: active.filter(({ id }) => !proposed.includes(id) && !replaced.has(id)),
  };
}

/** The model has seen no task here, so it may not add a lesson, nor a name that none of them has. */
function carryOut(
  { ports, config }: TrainingCall,
  options: { operations: readonly Operation[]; shown: readonly LessonReport[]; model: string },
): Promise<void> {
  const { operations, shown, model } = options;
  const said = shown.map(({ text }) => text).join('\n');

  return record(ports, (library) => {
    const { add, retire } = revise(
      operations.filter(({ op }) => op !== 'add'),
      {
        lessons: lessonIndexOf(library).lessons,
        shown: shown.map(({ id }) => id),
        config: { ...config.lessons, maxOperations: shown.length },
        files: [],
        objection: (text) => symbolsIn(text).find((name) => !said.includes(name)),
      },
    );
    // A rewrite comes from every task that its parts came from, and none of those can vouch for it.
    const origins = add.flatMap((lesson) =>
      eventsOf(library.evidence, 'lesson-learned')
        .filter((origin) => lesson.supersedes.includes(origin.lesson))
        .map((origin) => ({ ...origin, id: undefined, lesson: lessonId(lesson), model })),
    );
    return {
      addLessons: add,
      events: [...origins, ...retire.map((one) => ({ type: 'lesson-retired' as const, ...one }))],
    };
  });
}

function rules({ maxWords }: Config['lessons']): string {
  return `You keep a small library of lessons for one software repository. A coding model reads the relevant ones before each task there. The new lessons below were each proposed from a single task. You are the first to see them together, and you decide what goes in.

- Merge lessons that state one rule, or two cases of one rule, into a lesson that covers both.
- Where two contradict each other, delete the one with less behind it, or reword both to say when each applies.
- Delete a new lesson that repeats one in the library, is general programming advice, or only describes how one function works.
- Leave the rest alone: a lesson that you do not mention is kept, and rewording one discards its measurements.

Exact paths and commands are what saves the coding model steps, so never trade one for a more general wording.

A merged or reworded lesson opens with its situation ("When …"), keeps the names in \`backticks\`, says nothing that its sources do not, and has at most ${maxWords} words. Use each id in one operation at most.

Reply with one JSON object:
{
  "operations": [
    { "op": "merge", "ids": ["…", "…"], "text": "When …" },
    { "op": "modify", "id": "…", "text": "When …" },
    { "op": "delete", "id": "…", "reason": "…" }
  ]
}

Reply { "operations": [{ "op": "keep" }] } if nothing should change.`;
}

function consolidationPrompt(input: {
  readonly fresh: readonly LessonReport[];
  readonly standing: readonly LessonReport[];
  readonly config: Config['lessons'];
}): Prompt {
  const { fresh, standing } = input;
  const content = paragraphs(
    `# The library\n\n${standing.length > 0 ? bullets(standing.map(showLesson)) : 'It is empty.'}`,
    `# New lessons\n\n${bullets(fresh.map(showLesson))}`,
  );
  return {
    messages: [
      { role: 'system', content: rules(input.config) },
      { role: 'user', content },
    ],
    maxTokens: 600 + 120 * fresh.length,
  };
}

function showLesson({ id, text, status, standing, trials, paths }: LessonReport): string {
  const facts = [
    status === 'approved' && 'approved by a person',
    trials > 0 && `${standing} in ${trials} trials`,
    paths.length > 0 && `only for ${paths.join(', ')}`,
  ].filter(Boolean);
  return `${id}${facts.length > 0 ? ` (${facts.join('; ')})` : ''}: ${text}`;
}

import { seededRandom } from '../../src/base/random';
import { sum } from '../../src/base/statistics';
import { NO_USAGE } from '../../src/models/usage';
import { DEFAULT_ROLLOUTS, drawRules } from '../../src/training/audit/design';
import { auditOf } from '../../src/training/audit/findings';
import type { AuditRollout } from '../../src/training/records';

export interface PlantedRule {
  /** What it adds to the chance of passing. */
  passing?: number;
  /** What it multiplies the tokens by. */
  tokens?: number;
  /** The share of tasks on which it does that. */
  reach?: number;
  promptTokens?: number;
  isExercised?: boolean;
}

/** One of each kind, and one that is worth as much in all but matters to only half of the tasks. */
export const PLANTED = {
  'helps passing': { passing: 0.2 },
  'hurts passing': { passing: -0.2 },
  'helps on some tasks': { passing: 0.4, reach: 0.5 },
  'saves tokens': { tokens: 0.8 },
  'wastes tokens': { tokens: 1.25 },
};

export interface AuditWorld {
  tasks: number;
  /** The rest of the 30 rules do nothing. */
  planted?: Record<string, PlantedRule>;
  /** The range of the tasks' pass rates without any rule. */
  bases?: [number, number];
}

const RULES = 30;
const STEPS = 10;
/** Of the logarithm of tokens: between tasks, and between rollouts of one task. */
const SPREAD = { tasks: 0.7, rollouts: 0.3 };

/** The real design and statistics, on rollouts that pass and spend by chance. */
export function simulateAudit(
  seed: number,
  { tasks, planted = PLANTED, bases: [lowest, highest] = [0.2, 0.7] }: AuditWorld,
) {
  const random = seededRandom(`audit ${seed}`);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const names = Object.keys(planted);
  const rules = Array.from({ length: RULES }, (_, at) => {
    const id = names[at] ?? `useless ${at}`;
    return { id, promptTokens: 30, reach: 1, isExercised: true, ...planted[id] };
  });
  const ids = rules.map(({ id }) => id);
  const exercised = rules.filter(({ isExercised }) => isExercised).map(({ id }) => id);

  function playTask(): AuditRollout[] {
    const base = lowest + (highest - lowest) * random();
    const size = 60_000 * Math.exp(SPREAD.tasks * normal());
    const bearing = rules.filter(({ reach }) => reach === 1 || random() < reach);

    return drawRules(ids, { rollouts: DEFAULT_ROLLOUTS, random }).map((draw) => {
      const isGiven = ({ id }) => draw.rules.includes(id);
      const active = bearing.filter(isGiven);
      const work = active.reduce((tokens, rule) => tokens * (rule.tokens ?? 1), size);
      const reading = STEPS * sum(rules.filter(isGiven).map(({ promptTokens }) => promptTokens));
      const tokens = Math.round(work * Math.exp(SPREAD.rollouts * normal())) + reading;
      const passed = random() < base + sum(active.map(({ passing = 0 }) => passing));
      return { ...draw, passed, steps: STEPS, tokens, cost: tokens * 3e-6, exercised };
    });
  }

  const rollouts = Object.fromEntries(Array.from({ length: tasks }, (_, at) => [at, playTask()]));
  const audit = auditOf({
    kind: 'audit',
    startedAt: '2026-01-01T00:00:00.000Z',
    seed,
    model: 'simulated',
    candidates: DEFAULT_ROLLOUTS,
    repairs: 0,
    usage: NO_USAGE,
    ruleFile: 'AGENTS.md',
    subject: '',
    rules: rules.map(({ id, promptTokens }, at) => {
      return { id, promptTokens, text: id, line: at + 1, lastLine: at + 1 };
    }),
    tasks: Object.keys(rollouts),
    rollouts,
    remarks: [],
    missingShards: [],
  });
  return {
    audit,
    rule: (id: string) => audit.rules.find((rule) => rule.id === id),
    useless: audit.rules.filter(({ id }) => !(id in planted)),
  };
}

export const isCalled = ({ verdict }) => verdict === 'helps' || verdict === 'hurts';

/** What each of `PLANTED` should be called. */
export const truthOf = (id: string) => (/^(helps|saves)/.test(id) ? 'helps' : 'hurts');

/** Numbers and times as the sidebar shows them. */
import type { Usage } from '../protocol/values';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const monthAndDay = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric' });
const wholeDate = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium' });
const clock = new Intl.DateTimeFormat('en-US', { timeStyle: 'short', hourCycle: 'h23' });

/** "900", "12.4K". */
export function compactly(amount: number): string {
  return compact.format(amount);
}

export function tokensIn({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

export function sumOf(usages: readonly Usage[]): Usage {
  const sum = (figure: (usage: Usage) => number): number =>
    usages.reduce((total, usage) => total + figure(usage), 0);
  return {
    inputTokens: sum(({ inputTokens }) => inputTokens),
    outputTokens: sum(({ outputTokens }) => outputTokens),
    estimated: usages.some(({ estimated }) => estimated),
    cost: usages.every(({ cost }) => cost !== null) ? sum(({ cost }) => cost ?? 0) : null,
  };
}

/** "12.4K tokens", "~900 tokens · $0.02". */
export function spending(usage: Usage): string {
  const { estimated, cost } = usage;
  const tokens = `${estimated ? '~' : ''}${compactly(tokensIn(usage))} tokens`;
  if (!cost) return tokens;
  return `${tokens} · ${cost < 0.01 ? '<$0.01' : `$${cost.toFixed(2)}`}`;
}

/** It also says when the cost is unknown: "~12.4K tokens · cost unknown". */
export function totalSpending(usage: Usage): string {
  return usage.cost === null ? `${spending(usage)} · cost unknown` : spending(usage);
}

/** For an estimate: "under a minute", "about 12 min", "about 1 h 5 min". */
export function roughDuration(seconds: number): string {
  if (seconds < 60) return 'under a minute';
  const minutes = Math.round(seconds / 60);
  return `about ${minutes < 60 ? minutes : `${Math.floor(minutes / 60)} h ${minutes % 60}`} min`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

/** "Mar 3", with the year unless it is this one. */
export function day(time: string): string {
  const date = new Date(time);
  const isThisYear = date.getFullYear() === new Date().getFullYear();
  return (isThisYear ? monthAndDay : wholeDate).format(date);
}

/** "Mar 3, 14:05". */
export function moment(time: string): string {
  if (Number.isNaN(Date.parse(time))) return time;
  return `${day(time)}, ${clock.format(new Date(time))}`;
}

/** How far a practice or a measurement has come. */
export type Stage = 'live' | 'unfinished' | 'finished';

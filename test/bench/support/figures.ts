import { percent } from '../../../src/training/figures';

/** "55% (44% to 65%)". */
export const written = ({ value, interval }, write = percent) =>
  `${write(value)} (${interval.map(write).join(' to ')})`;

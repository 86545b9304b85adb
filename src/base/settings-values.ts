import * as z from 'zod';

/** A day. Timers overflow not far beyond. */
export const LONGEST_WAIT_SECONDS = 86_400;

export const share = z.number().min(0).max(1);
export const whole = (least: number, most: number): z.ZodNumber =>
  z.number().int().min(least).max(most);

/** Gives up on a silent model for all the calls that wait on it, so that each need not find out in turn. */
export interface SilenceWatch {
  /** Called when a call is made, before it waits for its turn. */
  join(): WatchedCall;
}

export interface WatchedCall {
  /** Throws if the model has been given up on since this call was made. */
  readonly throwIfGivenUp: () => void;
  readonly answered: () => void;
  /** Tells of a request that met silence, and whether the call may try again. */
  readonly mayRetryAfter: (error: Error, tries: { readonly isLast: boolean }) => boolean;
}

export function watchSilence(): SilenceWatch {
  let answers = 0;
  /** Set until the model answers again. A later call still gets one try, since it may be back. */
  let givenUp: { readonly error: Error } | undefined;

  function join(): WatchedCall {
    const givenUpBefore = givenUp;
    let answersAtFirstSilence: number | undefined;
    return {
      throwIfGivenUp() {
        if (givenUp && givenUp !== givenUpBefore) throw givenUp.error;
      },
      answered() {
        answers++;
        givenUp = undefined;
      },
      mayRetryAfter(error, { isLast }) {
        answersAtFirstSilence ??= answers;
        if (!isLast && !givenUp) return true;
        // If others were answered meanwhile, the trouble is with this request alone.
        if (answers === answersAtFirstSilence) givenUp = { error };
        return false;
      },
    };
  }
  return { join };
}

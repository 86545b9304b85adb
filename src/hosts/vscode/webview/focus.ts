/** Where the keyboard is. */

/**
 * A button often removes itself: Approve, Save, Start. The browser would then send the keyboard
 * back to the top of the page, so it is put on the nearest thing that is left. A field whose row
 * only moved, because a job re-sorted the list, gets the keyboard back.
 */
export function keepFocusIn(root: HTMLElement): void {
  let focused: HTMLElement | undefined;
  let fallbacks: HTMLElement[] = [];

  root.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const row = target.closest('.rows > li');
    const nearby = [row, row?.nextElementSibling, row?.previousElementSibling];
    focused = target;
    fallbacks = [...nearby, target.closest('[role=tabpanel]')].filter(
      (element) => element instanceof HTMLElement,
    );
  });

  new MutationObserver((changes) => {
    if (document.activeElement !== document.body || !document.hasFocus()) return;
    const removed = changes.flatMap(({ removedNodes }) => [...removedNodes]);
    if (!focused || !removed.some((node) => node.contains(focused ?? null))) return;
    [focused, ...fallbacks].find((element) => element.isConnected)?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}

/** The arrow keys, Home and End move among a list's rows, as in the editor's own lists. */
export function moveAmongRows(event: KeyboardEvent): void {
  const { target, key } = event;
  if (!(target instanceof Element) || target.closest('[role=form], .output')) return;
  const row = target.closest('.rows > li');
  const destinations: Record<string, Element | null | undefined> = {
    ArrowUp: row?.previousElementSibling,
    ArrowDown: row?.nextElementSibling,
    Home: row?.parentElement?.firstElementChild,
    End: row?.parentElement?.lastElementChild,
  };
  const destination = destinations[key];
  if (!(destination instanceof HTMLElement)) return;
  event.preventDefault();
  destination.focus();
}

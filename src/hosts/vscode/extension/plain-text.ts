/** A notification turns `[label](command:…)` into a link, and ours quote tests, paths and models. */
export function withoutLinks(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

/** A quick pick and the status bar turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

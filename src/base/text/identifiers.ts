const IDENTIFIER = /(?<![\w$])[A-Za-z_$][\w$]*/g;

export function identifiersIn(text: string): Set<string> {
  return new Set(text.match(IDENTIFIER));
}

/** The names in prose that can only be code: `quoted`, called(), camelCase, snake_case or CAPITALS. */
export function symbolsIn(text: string): string[] {
  const quoted = [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code).join(' ');
  const called = text.match(/[A-Za-z_$][\w$]*(?=\()/g) ?? [];
  const shaped = [...identifiersIn(text)].filter((word) =>
    /[a-z][A-Z]|\w_\w|^[A-Z]{4,}$/.test(word),
  );
  return [...new Set([...identifiersIn(quoted), ...called, ...shaped])].filter(
    (symbol) => symbol.length >= 3,
  );
}

/** `ARRAY_SIZE` and `ArraySize` are one name, spelled by a convention that the code shows. */
export function foldedName(name: string): string {
  return name.toLowerCase().replaceAll('_', '');
}

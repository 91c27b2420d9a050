const PRIMITIVES = /\b(?:None|bool|int|float|complex|str|bytes|bytearray|object|list|dict|set|frozenset|tuple)\b/g;

/** The words around a quoted name that show it to be what the error is about, though it may look like a type. */
const BEFORE_NAME =
  /\b(name|named|attribute|member|key|module|import|parameter|argument|variable|symbol|annotation for|type of) $/i;
const AFTER_NAME =
  /^ is (not defined|(possibly )?unbound|unknown import|not a known|not accessed|not exported|constant)/;

function typeOfLiteral(value: string): string {
  if (/^b?['"]/.test(value)) return value.startsWith('b') ? 'bytes' : 'str';
  if (/^(True|False)$/.test(value)) return 'bool';
  return /^\d/.test(value) ? 'int' : '';
}

/** The primitive types within a type. Renaming a class, or adding one to a union, leaves them as they are. */
function primitivesIn(type: string): string {
  const widened = type.replaceAll(/b?'[^']*'|b?"[^"]*"|\b(?:True|False|\d+)\b/g, typeOfLiteral);
  return [...new Set(widened.match(PRIMITIVES))].toSorted().join(' ') || '…';
}

/** By Python's convention the name of a class starts with a capital, and those of functions and variables do not. */
const looksLikeType = (quoted: string): boolean =>
  /(^|\.)_*[A-Z]\w*$|\w\[|\w [|&] |^\(.*\) -> |^(def|<\w+) /.test(quoted);

/** A checker may point at another line, or suggest a name. Both change with edits elsewhere. */
export function withoutPointers(message: string): string {
  return message.replaceAll(/\bline \d+/g, 'line N').replace(/[;.:]? (- )?(maybe (one of )?["'`]|did you mean).*/i, '');
}

/** What the baseline knows a type error by: its first line, with the names that it is about and its primitive types. */
export function stableTypeMessage(message: string): string {
  // A TypedDict that gains a key lengthens the list of missing keys.
  const line = withoutPointers(message.replace(/\n[^]*/, '')).replace(
    /^Missing keys? .* (?=for TypedDict)/,
    'Missing keys ',
  );
  return line.replaceAll(/`[^`]*`|"[^"]*"/g, (whole: string, at: number) => {
    const quoted = whole.slice(1, -1);
    const isName =
      BEFORE_NAME.test(line.slice(Math.max(0, at - 20), at)) || AFTER_NAME.test(line.slice(at + whole.length));
    if (isName) return whole;
    // A method may come with the name of its class.
    return looksLikeType(quoted) ? `"${primitivesIn(quoted)}"` : whole.replace(/(?<=^.)_*[A-Z]\w*(?=\.\w+.$)/, '…');
  });
}

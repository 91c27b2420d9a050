/** A Python regular expression as JavaScript's. It throws for one that JavaScript cannot run. */
export function fromPython(pattern: string): RegExp {
  const [prefix = '', flags = ''] = /^\s*\(\?([a-z]+)\)/.exec(pattern) ?? [];
  const body = pattern.slice(prefix.length).replaceAll(/\\.|\[(?:\\.|[^\]\\])*\]|\s|#.*|\(\?P</g, (token) => {
    if (/^[\s#]/.test(token)) return flags.includes('x') ? '' : token;
    return { '\\A': '^', '\\Z': '$', '(?P<': '(?<' }[token] ?? token;
  });
  return new RegExp(body, flags.includes('i') ? 'i' : '');
}

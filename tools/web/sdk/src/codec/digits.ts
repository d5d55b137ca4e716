// JSON.parse rounds a 64-bit number, and not every browser tells a reviver the digits.

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Parses JSON that is known to be sound, with each number as the text that it was written in. */
export function parseDigits<T>(json: Uint8Array): T {
  const text = new TextDecoder().decode(json);
  return JSON.parse(text.replace(stringOrNumber, (token) => (token.startsWith('"') ? token : `"${token}"`)));
}

/** Replaces each rounded whole number in a value with a bigint. digits is the same value from parseDigits. */
export function withEveryDigit(value: unknown, digits: unknown): unknown {
  if (typeof value === "number") {
    const rounded = !Number.isSafeInteger(value) && /^-?\d{1,20}$/.test(String(digits));
    return rounded ? BigInt(String(digits)) : value;
  }
  if (value === null || typeof value !== "object") return value;
  const written = digits as Record<string, unknown>;
  if (Array.isArray(value)) return value.map((item, i) => withEveryDigit(item, written[i]));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withEveryDigit(item, written[key])]));
}

// The core keeps time in whole nanoseconds since its first poll, and divides as integers do, so that every SDK comes to
// the same figures. A number holds 104 days of them.

export const microsecond = 1000;
export const millisecond = 1000 * microsecond;
export const second = 1000 * millisecond;

/** Divides, and rounds toward zero. */
export const div = (a: number, b: number): number => (a - (a % b)) / b;

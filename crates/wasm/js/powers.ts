/**
 * Writes the table with which Rust parses decimals: the top 128 bits of 5^-342 to 5^308.
 *
 * Its 10 kB do not compress, so the build blanks it (`scripts/shrink.js`) and it is computed here.
 *
 * @internal
 */
export function writePowersOfFive(table: DataView): void {
  for (let exponent = -342; exponent <= 308; exponent++) {
    const power = 5n ** BigInt(Math.abs(exponent));
    const scaled = exponent < 0 ? (1n << 1024n) / power : power << 128n;
    const top = scaled >> BigInt(scaled.toString(2).length - 128);
    // Rust rounds the reciprocals of the powers that fit 64 bits up, and all else down.
    const entry = exponent < 0 && exponent >= -27 ? top + 1n : top;
    const at = (exponent + 342) * 16;
    table.setBigUint64(at, entry >> 64n, true);
    table.setBigUint64(at + 8, entry, true);
  }
}

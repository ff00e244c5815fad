export function sumUp(lines: Line[], rate: number): number {
  let amount = 0;
  for (const line of lines) {
    if (line.taxable) amount += line.price * line.count * (1 + rate);
    else amount += line.price * line.count;
  }
  return Math.round(amount * 100) / 100;
}

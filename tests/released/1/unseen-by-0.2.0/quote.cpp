int Quote::total(Rows rows, int rate) {
  int amount = 0;
  for (auto row : rows) {
    amount += capture(row.price, 2) * (1 + rate);
  }
  emit changed(amount);
  report("total", amount);
  return amount;
}

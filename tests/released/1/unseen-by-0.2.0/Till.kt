@Model
class Till
    @Suppress("Long")
    @Inject
    constructor(
        private val rates: Rates,
    ) : Base() {
        fun total(rows: List<Row>, rate: Int): Int {
            var amount = 0
            for (row in rows) {
                amount += capture(row.price, 2) * (1 + rate)
                if (amount > limit(rows)) { amount = clamp(amount, rate) }
            }
            report("total", amount)
            return amount
        }
    }

# One sample in each language. STEPS stands for a run of `step` lines, WHY for a reason, and CALL for a callee.
# `imports` is the file NAME of area HERE, with the lines that hold OTHER only when it uses that file of area THERE.
# `formatted` pairs spellings that a formatter swaps. `left_out` are paths that are not source.
python:
  suffix: py
  step: "    amount = CALL(amount OP rate, rows)"
  source: |
    MAX_ROWS = 500

    def total(rows, rate):
        amount = 0
        for row in rows:
            if row.state == "open" or row.state == "overdue":
                amount += row.price * (1 + rate)
    STEPS
        # WHY
        return finish(amount)
  formatted: {'"open"': "'open'", "finish(amount)": "(finish(\n        amount,\n    ))"}
  directive: "noqa: E501"
  imports: "from THERE import OTHER\nclass NAME: pass\n"
  left_out: [shop/test_bill.py, shop/bill_pb2.py]
javascript: &javascript
  suffix: js
  step: "  amount = CALL(amount OP rate, rows);"
  source: |
    const MAX_ROWS = 500;

    function total(rows, rate) {
      let amount = 0;
      for (const row of rows) {
        if (row.state === "open" || row.state === "overdue") {
          amount += row.price * (1 + rate);
        }
      }
    STEPS
      // WHY
      return finish(amount);
    }
  formatted: {'"open"': "'open'", "finish(amount);": "(finish(\n    amount,\n  ))"}
  directive: eslint-disable-next-line no-undef
  imports: "import OTHER from '../THERE/OTHER';\nexport default class NAME {}\n"
  left_out: [shop/bill.test.js, shop/bill.min.js]
typescript:
  <<: *javascript
  suffix: ts
  left_out: [shop/bill.spec.ts, shop/bill.gen.ts]
go:
  suffix: go
  step: "\tamount = CALL(amount OP rate, rows)"
  source: "package shop\n\nconst MAX_ROWS = 500\n\nfunc total(rows []Row, rate int) int {\n\tamount := 0\n\
    \tfor _, row := range rows {\n\t\tif row.state == \"open\" || row.state == \"overdue\" {\n\
    \t\t\tamount += row.price * (1 + rate)\n\t\t}\n\t}\nSTEPS\n\t// WHY\n\treturn finish(amount)\n}\n"
  formatted: {"finish(amount)": "(finish(\n\t\tamount,\n\t))"}
  directive: nolint:errcheck
  imports: "package HERE\nimport \"shop/THERE\" // OTHER\ntype NAME int\n"
  manifests: {go.mod: "module shop\n"}
  left_out: [shop/bill_test.go, shop/bill.pb.go]
rust:
  suffix: rs
  step: "    amount = CALL(amount OP rate, rows);"
  source: |
    const MAX_ROWS: usize = 500;

    fn total(rows: &[Row], rate: i64) -> i64 {
        let mut amount = 0;
        for row in rows {
            if row.state == "open" || row.state == "overdue" {
                amount += row.price * (1 + rate);
            }
        }
    STEPS
        // WHY
        finish(amount)
    }
  formatted: {"finish(amount)": "finish(\n        amount,\n    )"}
  directive: "clippy::all"
  imports: "use crate::THERE::OTHER;\npub struct Thing;\n"
  manifests:
    Cargo.toml: "[package]\nname = \"shop\"\n[lib]\npath = \"lib.rs\"\n"
    lib.rs: "mod api { pub mod View; }\nmod core { pub mod Money; pub mod Label; }\n"
  left_out: [shop/benches/bill.rs, target/debug/bill.rs]
java:
  suffix: java
  step: "    amount = CALL(amount OP rate, rows);"
  source: |
    class Bill {
      static final int MAX_ROWS = 500;

      int total(List<Row> rows, int rate) {
        int amount = 0;
        for (Row row : rows) {
          if (row.state.equals("open") || row.state.equals("overdue")) {
            amount += row.price * (1 + rate);
          }
        }
    STEPS
        // WHY
        return finish(amount);
      }
    }
  formatted: {"finish(amount)": "(finish(\n        amount))"}
  directive: NOSONAR
  imports: "package shop.HERE;\nimport shop.THERE.OTHER;\nclass NAME {}\n"
  left_out: [shop/BillTest.java, generated-sources/Bill.java]
c:
  suffix: c
  step: "  amount = CALL(amount OP rate, rows);"
  source: |
    #define MAX_ROWS 500

    static int *total(struct row *rows, int rate) {
      int amount = 0;
      for (struct row *row = rows; row; row = row->next) {
        if (!strcmp(row->state, "open") || !strcmp(row->state, "overdue")) {
          amount += row->price * (1 + rate);
        }
      }
    STEPS
      // WHY
      return finish(amount);
    }
  formatted: {'"overdue"': '"over" "due"', "finish(amount)": "(finish(\n      amount))"}
  directive: NOLINTNEXTLINE(bugprone-branch-clone)
  imports: "#include \"THERE/OTHER.c\"\nint NAME(void);\n"
  left_out: [shop/test_bill.c, deps/zlib/inflate.c, shop/bill.pb-c.c]
cpp:
  suffix: cpp
  step: "  amount = CALL(amount OP rate, rows);"
  source: |
    constexpr int MAX_ROWS = 500;

    const Money &Bill::total(const std::vector<Row> &rows, int rate) const {
      auto amount = 0;
      for (const auto &row : rows) {
        if (row->state == "open" || row->state == "overdue") {
          amount += row->price * (1 + rate);
        }
      }
    STEPS
      // WHY
      return finish(amount);
    }
  formatted: {'"overdue"': '"over" "due"', "finish(amount)": "(finish(\n      amount))"}
  directive: clang-format off
  imports: "#include <THERE/OTHER.cpp>\nclass NAME {};\n"
  left_out: [shop/bill_test.cc, shop/bill.pb.h, shop/moc_bill.cpp]
csharp:
  suffix: cs
  step: "    amount = CALL(amount OP rate, rows);"
  source: |
    class Bill {
      const int MAX_ROWS = 500;

      int total(List<Row> rows, int rate) {
        var amount = 0;
        foreach (var row in rows) {
          if (row.state == "open" || row.state == "overdue") {
            amount += row.price * (1 + rate);
          }
        }
    STEPS
        // WHY
        return finish(amount);
      }
    }
  formatted: {'"overdue"': '"over" + "due"', "finish(amount)": "(finish(\n        amount))"}
  directive: ReSharper disable once UnusedVariable
  imports: "using Shop.THERE; // OTHER\nnamespace Shop.HERE;\nclass NAME {\n  OTHER Make() => null;\n}\n"
  left_out: [Shop.Tests/Bill.cs, Shop/BillTests.cs, Shop/Form.Designer.cs, Shop/obj/Bill.cs]
kotlin:
  suffix: kt
  step: "  amount = CALL(amount OP rate, rows)"
  source: |
    const val MAX_ROWS = 500

    fun total(rows: List<Row>, rate: Int): Int {
      var amount = 0
      for (row in rows) {
        if (row.state == "open" || row.state == "overdue") {
          amount += row.price * (1 + rate)
        }
      }
    STEPS
      // WHY
      return finish(amount)
    }
  formatted: {"amount = 0": "amount = 0;", "finish(amount)": "(finish(\n    amount,\n  ))"}
  directive: ktlint-disable max-line-length
  imports: "package shop.HERE\nimport shop.THERE.OTHER\nclass NAME\n"
  left_out: [shop/src/commonTest/kotlin/Bill.kt, shop/BillTest.kt]
swift:
  suffix: swift
  step: "  amount = CALL(amount OP rate, rows)"
  source: |
    let MAX_ROWS = 500

    func total(_ rows: [Row], at rate: Int) -> Int {
      var amount = 0
      for row in rows {
        if row.state == "open" || row.state == "overdue" {
          amount += row.price * (1 + rate)
        }
      }
    STEPS
      // WHY
      return finish(amount)
    }
  formatted: {"amount = 0": "amount = 0;", "finish(amount)": "(finish(\n    amount\n  ))"}
  directive: swiftlint:disable:next force_cast
  imports: "import THERE // OTHER\nstruct NAME {}\n"
  root: Sources/
  manifests: {Package.swift: "import PackageDescription\n"}
  left_out: [ShopTests/Bill.swift, Pods/Shop/Bill.swift, Shop/Bill.pb.swift]
ruby:
  suffix: rb
  step: "  amount = CALL(amount OP rate, rows)"
  source: |
    MAX_ROWS = 500

    def total(rows, rate)
      amount = 0
      for row in rows
        if row.state == "open" || row.state == "overdue"
          amount += row&.price * (1 + rate)
        end
      end
    STEPS
      # WHY
      finish(amount)
    end
  formatted: {'"open"': "'open'", "finish(amount)": "finish amount"}
  directive: rubocop:disable Metrics/AbcSize
  imports: "require 'THERE/OTHER'\nclass NAME; end\n"
  root: lib/
  left_out: [spec/bill.rb, shop/bill_test.rb, db/migrate/1_bills.rb]
php:
  suffix: php
  step: "  $amount = CALL($amount OP $rate, $rows);"
  source: |
    <?php
    const MAX_ROWS = 500;

    function total(array $rows, int $rate) {
      $amount = 0;
      foreach ($rows as $row) {
        if ($row->state === "open" || $row->state === "overdue") {
          $amount += $row->price * (1 + $rate);
        }
      }
    STEPS
      // WHY
      return finish($amount);
    }
  formatted: {'"open"': "'open'", "finish($amount)": "(\\finish(\n    $amount,\n  ))"}
  directive: "@phpstan-ignore-next-line"
  imports: "<?php\nnamespace Shop\\HERE;\nuse Shop\\THERE\\OTHER;\nclass NAME {}\n"
  left_out: [shop/BillTest.php, var/cache/Bill.php]
shell:
  suffix: sh
  step: '  amount=$(CALL "$((amount OP rate))" "$rows")'
  source: |
    MAX_ROWS=500

    total() {
      local amount=0 rows="$1" rate="$2"
      for row in $rows; do
        if [ "$row" = "open" ] || [ "$row" = "overdue" ]; then
          amount=$((amount + price * (1 + rate)))
        fi
      done
    STEPS
      # WHY
      finish "$amount"
    }
  formatted: {"; do": "\n  do", '"$amount"': '"${amount}"', '"open"': "'open'"}
  directive: shellcheck disable=SC2086
  imports: "source \"$(dirname \"$0\")/../THERE/OTHER.sh\"\nNAME() { :; }\n"
  left_out: [shop/test_bill.sh, build/ltmain.sh]
vue:
  <<: *javascript
  suffix: vue
  around: "<template>\n  <p>{{ title }}</p>\n</template>\n<script setup lang=\"ts\">\nSCRIPT</script>\n"
  imports: "<script setup>\nimport OTHER from '../THERE/OTHER.vue';\n</script>\n"
  left_out: [shop/Bill.spec.vue, dist/Bill.vue]
svelte:
  <<: *javascript
  suffix: svelte
  around: "<script>\nSCRIPT</script>\n\n<p>{title}</p>\n<style>p { color: red }</style>\n"
  directive: svelte-ignore state_referenced_locally
  imports: "<script>\nimport OTHER from '../THERE/OTHER.svelte';\n</script>\n"
  left_out: [shop/Bill.test.svelte, .svelte-kit/root.svelte]

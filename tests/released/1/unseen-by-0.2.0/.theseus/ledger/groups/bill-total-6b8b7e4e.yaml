version: 1
copies: 2
members:
  - path: bill.cpp
    name: Bill.total
  - path: quote.cpp
    name: Quote.total
fingerprint: f45082446a15b36e6
uses: capture emit price report

version: 1
reason: from the old system
copies: 2
members:
  - path: desk/fine.py
    name: fine
  - path: fees/late.py
    name: late_fee
fingerprint: f6f263b15f9b58c7e
uses: book daily_rate days due min waived

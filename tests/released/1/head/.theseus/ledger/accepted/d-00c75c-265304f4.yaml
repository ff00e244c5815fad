version: 1
finding: d-00c75c
rule: duplicate
path: fees/again.py
message: late_fee repeats fine (3 copies, was 2)
reason: billed by two teams
copies: 3
members:
  - path: desk/fine.py
    name: fine
  - path: fees/again.py
    name: late_fee
  - path: fees/late.py
    name: late_fee
fingerprint: f6f263b15f9b58c7e
uses: book daily_rate days due min waived

version: 1
id: td-c60a048d
name: line total
owner: api/sum.ts
label: sumUp, total
detector: clone
sites:
  - path: api/sum.ts
    name: total
  - path: jobs/sum.ts
    name: sumUp
says:
  - [Math, count, price, round, taxable]
fingerprints: f042532a347c0d6f1 f350c9da467a28216

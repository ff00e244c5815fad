version: 1
id: td-abe417f0
name: finished states
owner: core/states.py
label: '"paid", "shipped", "voided"'
detector: string-set
sites:
  - path: api/views.py
    name: can_hide
  - path: core/states.py
    name: FINISHED
  - path: jobs/mail.py
    name: can_thank
says:
  - ['"paid"', '"shipped"', '"voided"']
  - ['"lost"', '"paid"', '"shipped"', '"voided"']

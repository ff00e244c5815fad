version: 1
id: td-b6bcbb40
dismissed: "Each service sets its own limit: it's 512 by chance"
label: MAX_SIZE = 512
detector: constant
sites:
  - path: api/size.py
    name: MAX_SIZE
  - path: jobs/size.py
    name: MAX_SIZE
says:
  - [MAX_SIZE, '512']

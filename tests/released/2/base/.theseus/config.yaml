version: 1
areas:
  - {name: api, paths: [api/]}
  - {name: core, paths: [core/]}
  - {name: jobs, paths: [jobs/]}

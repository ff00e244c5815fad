"""The gate inside a coding agent's loop.

A *conversation* has *actors*, its main agent and its subagents, and works in one or more *checkouts*.

- `clients` has a table for each agent, and `events` reads any agent's event into one form.
- `hook` answers it. Before a tool, `reserved` says whether only the user may decide. All else goes to `turn`.
- `checkout` keeps the `start` of each checkout, and looks again when the disk has changed: `blame` judges what is new,
  and `notes` and `entries` word it.
- `writers` records which actor wrote each finding, and `telling` what each was told. `conversation` stores it all.
- `tools` are what `server` offers over MCP. `setup` writes an agent's project settings.

It cannot see a person: an edit that one makes while the agent works counts as the agent's.
"""

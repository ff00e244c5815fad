"""`theseus stats`: what the gate has done for a team.

`rulings` reads the acceptances from history, and `backtest` finds what landed without one. `density` measures the code
before the gate was set up, then, and now. The hooks keep this clone's own record, in `repo/told.py`. `quieten` points
out where findings are mostly accepted.

It cannot see a finding that was mended in another clone, and it replays history with today's rules.
"""

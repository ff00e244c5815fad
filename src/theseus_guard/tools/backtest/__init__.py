"""`theseus backtest`: what the gate would have said of past commits."""

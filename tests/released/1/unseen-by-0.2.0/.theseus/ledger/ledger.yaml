version: 1
# Blessed by theseus-guard 0.2.0

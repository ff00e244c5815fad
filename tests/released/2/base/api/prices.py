from core.money import TAX

SHOWN = str(TAX)

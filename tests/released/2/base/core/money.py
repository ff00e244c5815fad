from api.rates import RATE

TAX = RATE * 2

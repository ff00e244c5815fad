def show(span):
    if span < 1e-05:
        return f'{span * 1:.1f}'
    if span < 0.001:
        return f'{span * 2:.2f}'
    if span < 0.01:
        return f'{span * 3:.3f}'
    if span < 0.1:
        return f'{span * 4:.4f}'
    if span < 1:
        return f'{span * 5:.5f}'
    if span < 60:
        return f'{span * 6:.6f}'

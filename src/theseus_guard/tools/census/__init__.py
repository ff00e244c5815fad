"""`theseus census`: the decisions of a whole repository, ranked by their `evidence`, places and `churn`."""

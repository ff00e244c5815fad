DONE = {"voided", "paid", "shipped"}

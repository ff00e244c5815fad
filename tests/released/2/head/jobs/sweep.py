OVER = ["voided", "paid", "shipped"]

KINDS = ["late", "lost", "torn"]

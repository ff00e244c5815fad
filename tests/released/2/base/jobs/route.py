def route(job):
    if job.route0:
        job.run(0)
    if job.route1:
        job.run(1)
    if job.route2:
        job.run(2)
    if job.route3:
        job.run(3)
    if job.route4:
        job.run(4)
    if job.route5:
        job.run(5)
    if job.route6:
        job.run(6)
    if job.route7:
        job.run(7)
    if job.route8:
        job.run(8)
    if job.route9:
        job.run(9)
    if job.route10:
        job.run(10)

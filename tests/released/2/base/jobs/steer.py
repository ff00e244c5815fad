def steer(job):
    if job.steer0:
        job.run(0)
    if job.steer1:
        job.run(1)
    if job.steer2:
        job.run(2)
    if job.steer3:
        job.run(3)
    if job.steer4:
        job.run(4)
    if job.steer5:
        job.run(5)
    if job.steer6:
        job.run(6)
    if job.steer7:
        job.run(7)
    if job.steer8:
        job.run(8)
    if job.steer9:
        job.run(9)
    if job.steer10:
        job.run(10)

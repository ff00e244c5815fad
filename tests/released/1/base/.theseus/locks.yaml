version: 1
locks:
  - path: refund.txt
    sha256: 41e39486a8074c6106e10101f7511b09c65b5751295d50bede52c1cb86d42349

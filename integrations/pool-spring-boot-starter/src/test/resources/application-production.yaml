pooled:
  read-pool:
    mail-transport:
      max: 40
      lease-timeout: 90 s
      idleTimeout: none
      fair: yes
  write-pool:
    mail-transport:
      # max: 1

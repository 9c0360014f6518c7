feed: classpath:sample-feed.xml

pooled:
  document-builder:
    max: 16
    lease-timeout: 2s

spring.main.banner-mode: "off"
logging.level.root: warn

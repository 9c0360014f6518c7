feed: classpath:sample-feed.xml

pooled:
  defaults:
    lease-timeout: 2s
  document-builder:
    max: 16

spring.main.banner-mode: "off"
logging.level.root: warn

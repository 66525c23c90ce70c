trial:
  enabled: true
  postgres: {storageClass: fast}
publicService: {enabled: true, type: NodePort}

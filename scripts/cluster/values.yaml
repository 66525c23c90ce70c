# The chart's defaults, but for requests that fit on a node of two cores while pods are being replaced.
trial:
  enabled: true
  postgres:
    resources:
      requests: {cpu: 600m}
image:
  pullPolicy: Never
defaults:
  resources:
    requests: {cpu: 20m}
gateway:
  # The load plays faster than any player may.
  rates: {signInsPerAddress: 0, callsPerAddress: 0, callsPerPlayer: 0}

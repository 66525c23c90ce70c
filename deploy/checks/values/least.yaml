fullnameOverride: games
database:
  rolePrefix: ""
  keys: {migrate: uri, matchmaking: uri, rules: uri, clocks: uri, projection: uri, archive: uri}
defaults:
  replicas: 1
  disruptionBudget: {enabled: false}
  spreadOver: []
services:
  bots: {enabled: false}
podSecurityContext: {runAsUser: null, runAsGroup: null}
gateway: {web: false}
networkPolicy: {enabled: false}
migration: {enabled: false}

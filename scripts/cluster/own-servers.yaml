# Over values.yaml: no trial, TLS everywhere, and no guests.
trial:
  enabled: false
database:
  rolePrefix: own
  tls: {mode: verify-full, existingSecret: postgres-ca}
nats: {caKey: ca.crt}
defaults: {replicas: 1}
gateway:
  tls: {existingSecret: qipan-tls}
publicService: {enabled: true, type: NodePort}
signIn: {guests: false}
serviceTls: {existingSecret: qipan-services}

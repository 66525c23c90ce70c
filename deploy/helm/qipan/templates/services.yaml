{{- range $name, $service := include "qipan.services" . | fromJson }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "qipan.metadata" (list $ $name) | nindent 2 }}
spec:
  {{- if ne $name "gateway" }}
  # Headless: the gateway looks up the pods themselves, and keeps each game on one.
  clusterIP: None
  {{- end }}
  selector:
    {{- include "qipan.selector" (list $ $name) | nindent 4 }}
  ports:
    - {name: grpc, port: {{ $service.port }}, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    {{- if and (eq $name "gateway") $.Values.gateway.tls.existingSecret }}
    - {name: tls, port: 7743, targetPort: tls, appProtocol: https}
    {{- end }}
{{- end }}

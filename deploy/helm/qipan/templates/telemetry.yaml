# Apart from the services' own, so that no way in from outside can lead to the metrics.
apiVersion: v1
kind: Service
metadata:
  {{- include "qipan.metadata" (list . "metrics") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "qipan.releaseSelector" . | nindent 4 }}
    qipan/service: "true"
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}

{{- with .Values.telemetry.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "qipan.metadataWith" (list $ "metrics" .labels) | nindent 2 }}
spec:
  # The dashboard and the alerts go by job="qipan", namespace and component.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "qipan.selector" (list $ "metrics") | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], targetLabel: component}
{{- end }}
{{- end }}

{{- with .Values.telemetry.alerts }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "qipan.metadataWith" (list $ "alerts" .labels) | nindent 2 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | replace `job="qipan"` (printf `job="qipan", namespace=%q` $.Release.Namespace) | nindent 2 }}
{{- end }}
{{- end }}

{{- with .Values.telemetry.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "qipan.metadataWith" (list $ "dashboard" .labels) | nindent 2 }}
data:
  qipan.json: |
    {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}

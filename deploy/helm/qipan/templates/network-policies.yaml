{{- /* Takes the root, a component, its ports, and its peers: none is everyone. */ -}}
{{- define "qipan.policy" -}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "qipan.metadata" (slice . 0 2) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "qipan.selector" (slice . 0 2) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        {{- range index . 2 }}
        - port: {{ . }}
        {{- end }}
      {{- with index . 3 }}
      from: {{ toJson . }}
      {{- end }}
{{- end -}}

{{- if .Values.networkPolicy.enabled }}
{{- $peers := dict }}
{{- range $name := list "gateway" "matchmaking" "rules" "clocks" "projection" "archive" "bots" "migrate" "test" }}
  {{- $_ := set $peers $name (dict "podSelector" (dict "matchLabels" (include "qipan.selector" (list $ $name) | fromYaml))) }}
{{- end }}
# Closes every pod of the release, but for its metrics. The other policies open what is needed.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "qipan.metadata" (list . "closed") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "qipan.releaseSelector" . | nindent 6 }}
  policyTypes: [Ingress]
  {{- with .Values.networkPolicy.metricsFrom }}
  ingress:
    - ports: [{port: 9464}]
      from: {{ toJson . }}
  {{- end }}

{{- $clients := .Values.networkPolicy.gatewayFrom }}
{{ include "qipan.policy" (list . "gateway" (list 7700 7743) (and $clients (concat $clients (list $peers.bots $peers.test)))) }}

{{- $backends := list }}
{{- range $name, $service := include "qipan.services" . | fromJson }}
{{- if $service.isBackend }}
{{- $backends = append $backends (get $peers $name) }}
{{ include "qipan.policy" (list $ $name (list $service.port) (list $peers.gateway)) }}
{{- end }}
{{- end }}

{{- if .Values.trial.enabled }}
{{ include "qipan.policy" (list . "postgres" (list 5432) (append $backends $peers.migrate)) }}
{{ include "qipan.policy" (list . "nats" (list 4222) $backends) }}
{{- end }}
{{- end }}

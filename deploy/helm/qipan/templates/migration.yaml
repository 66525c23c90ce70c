{{- define "qipan.migrationPod" -}}
metadata:
  labels:
    {{- include "qipan.selector" (list . "migrate") | nindent 4 }}
  annotations: {{ toJson .Values.migration.podAnnotations }}
spec:
  {{- include "qipan.pod" . | nindent 2 }}
  {{- include "qipan.placement" .Values.defaults | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: migrate
      {{- include "qipan.container" . | nindent 6 }}
      args: [migrate]
      resources: {{ toJson .Values.jobResources }}
  {{- include "qipan.settingsAndFiles" (list . "migrate") | nindent 2 }}
{{- end -}}

{{- if .Values.migration.enabled }}
{{- $pod := include "qipan.migrationPod" . }}
# Not a hook: before the install the trial's Postgres does not exist, and after it `--wait` would wait for pods that
# wait for this. A Job cannot be changed, so each revision has its own.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "qipan.name" . }}-migrate-{{ .Release.Revision }}-{{ sha256sum $pod | trunc 6 }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "qipan.labels" (list . "migrate") | nindent 4 }}
spec:
  backoffLimit: 6
  template:
    {{- $pod | nindent 4 }}
{{- end }}

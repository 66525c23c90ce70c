{{/* Short enough for the longest suffix, and for a StatefulSet's own. */}}
{{- define "qipan.name" -}}
{{- $name := contains "qipan" .Release.Name | ternary .Release.Name (printf "%s-qipan" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{/* These three take the root and a component's name. */}}
{{- define "qipan.nameOf" -}}
{{ include "qipan.name" (first .) }}-{{ last . }}
{{- end -}}

{{- define "qipan.selector" -}}
{{ include "qipan.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "qipan.metadata" -}}
{{- $ := first . -}}
name: {{ include "qipan.nameOf" . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "qipan.labels" . | nindent 2 }}
{{- end -}}

{{- define "qipan.labels" -}}
{{- $ := first . -}}
{{ include "qipan.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "qipan.releaseSelector" -}}
app.kubernetes.io/name: qipan
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* The services that are on, by name: their values over the defaults, with `port` and `isBackend`. */}}
{{- define "qipan.services" -}}
{{- $services := dict -}}
{{- range $index, $name := list "gateway" "matchmaking" "rules" "clocks" "projection" "archive" "bots" -}}
  {{- $own := get $.Values.services $name | default dict -}}
  {{- $facts := dict "port" (add 7700 $index) "isBackend" (not (has $name (list "gateway" "bots"))) -}}
  {{- if dig "enabled" true $own -}}
    {{- $_ := set $services $name (mergeOverwrite (deepCopy $.Values.defaults) (deepCopy $own) $facts) -}}
  {{- end -}}
{{- end -}}
{{- toJson $services -}}
{{- end -}}

{{/* Takes the root and "token", "database" or "nats". */}}
{{- define "qipan.secret" -}}
{{- $ := first . -}}
{{- if $.Values.trial.enabled -}}
{{ include "qipan.name" $ }}-trial
{{- else -}}
{{ (get $.Values (last .)).existingSecret }}
{{- end -}}
{{- end -}}

{{- define "qipan.gatewayUrl" -}}
http://{{ include "qipan.name" . }}-gateway:7700
{{- end -}}

{{/* What every pod of the qipan image has. */}}
{{- define "qipan.pod" -}}
automountServiceAccountToken: false
{{- /* Service links would set QIPAN_* variables of their own. */}}
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end -}}

{{- define "qipan.container" -}}
{{- with .Values.image -}}
image: {{ printf "%s%s" .repository (empty .digest | ternary (printf ":%s" (.tag | default $.Chart.AppVersion)) (printf "@%s" .digest)) | quote }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
{{ include "qipan.confinement" . }}
{{- end -}}

{{- define "qipan.confinement" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{/* Takes a service's values, or the defaults. */}}
{{- define "qipan.placement" -}}
nodeSelector: {{ toJson .nodeSelector }}
tolerations: {{ toJson .tolerations }}
affinity: {{ toJson .affinity }}
priorityClassName: {{ quote .priorityClassName }}
{{- end -}}

{{/* Takes the root, a component's name and further labels. */}}
{{- define "qipan.metadataWith" -}}
{{- merge (include "qipan.metadata" (slice . 0 2) | fromYaml) (dict "labels" (last .)) | toYaml -}}
{{- end -}}

{{/* Takes the root and the id of the image's user. */}}
{{- define "qipan.trialPod" -}}
{{- $ids := dict "runAsUser" (last .) "runAsGroup" (last .) "fsGroup" (last .) "fsGroupChangePolicy" "OnRootMismatch" -}}
{{- mergeOverwrite (include "qipan.pod" (first .) | fromYaml) (dict "securityContext" $ids) | toYaml }}
{{ include "qipan.placement" (first .).Values.defaults }}
{{- end -}}

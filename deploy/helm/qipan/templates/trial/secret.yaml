{{- if .Values.trial.enabled }}
{{- $name := include "qipan.name" . }}
{{- /* What an earlier revision generated is kept. */}}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (printf "%s-trial" $name)).data | default dict }}
{{- $data := dict }}
{{- $generated := list .Values.token.key "nats-password" }}
{{- /* A trial from 0.1.0 gets no signing key by itself, since that would sign its guests out. */}}
{{- if or (not $kept) (hasKey $kept (include "qipan.signingKey" .)) }}
  {{- $generated = append $generated (include "qipan.signingKey" .) }}
{{- end }}
{{- range $user, $_ := .Values.database.keys }}
  {{- $generated = append $generated (printf "%s-password" $user) }}
{{- end }}
{{- range $generated }}
  {{- /* Letters only, since NATS reads a variable that starts with a digit as a number. */}}
  {{- $_ := set $data . (get $kept . | b64dec | default (randAlpha 48)) }}
{{- end }}
{{- range $user, $key := .Values.database.keys }}
  {{- $login := or (eq $user "migrate") (not $.Values.database.rolePrefix) | ternary "migrate" $user }}
  {{- $role := eq $login "migrate" | ternary "qipan" (printf "%s_%s" $.Values.database.rolePrefix $login) }}
  {{- $_ := set $data $key (printf "postgres://%s:%s@%s-postgres/qipan" $role (get $data (printf "%s-password" $login)) $name) }}
{{- end }}
{{- $_ := set $data .Values.nats.urlKey (printf "nats://qipan:%s@%s-nats:4222" (get $data "nats-password") $name) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "qipan.metadata" (list . "trial") | nindent 2 }}
data:
  {{- range $key, $value := $data }}
  {{ quote $key }}: {{ b64enc $value }}
  {{- end }}
{{- end }}

# Two players sign in, meet in a room and play, each watching the other's moves. Any failure fails the test.
apiVersion: v1
kind: Pod
metadata:
  {{- include "qipan.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "qipan.pod" . | nindent 2 }}
  {{- include "qipan.placement" .Values.defaults | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "qipan.container" . | nindent 6 }}
      args: [load, --game, tic-tac-toe, --games, "1", --connections, "2", --seconds, "2", --json{{ if not .Values.signIn.guests }}, --without-guests{{ end }}]
      resources: {{ toJson .Values.jobResources }}
      env:
        - {name: QIPAN_SERVER, value: {{ include "qipan.gatewayUrl" . | quote }}}
        {{- if not .Values.signIn.guests }}
        {{- include "qipan.fromSecret" (list . "QIPAN_TOKEN_SECRET" "token" .Values.token.key false) | nindent 8 }}
        {{- end }}

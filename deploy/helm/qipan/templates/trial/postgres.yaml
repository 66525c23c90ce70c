{{- if .Values.trial.enabled }}
{{- $this := list . "postgres" }}
{{- $services := without (keys .Values.database.keys | sortAlpha) "migrate" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "qipan.metadata" $this | nindent 2 }}
data:
  # Run once, when the database is made.
  roles.sql: |
    -- A login for each service. The migration says what each may do.
    {{- if .Values.database.rolePrefix }}
    {{- range $services }}
    \getenv password {{ upper . }}_PASSWORD
    CREATE ROLE {{ $.Values.database.rolePrefix }}_{{ . }} LOGIN PASSWORD :'password';
    {{- end }}
    {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "qipan.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "qipan.selector" $this | nindent 4 }}
  ports:
    - {name: postgres, port: 5432}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "qipan.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ include "qipan.nameOf" $this }}
  # The passwords go with the release, and the data would be locked without them.
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  selector:
    matchLabels:
      {{- include "qipan.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "qipan.selector" $this | nindent 8 }}
    spec:
      {{- include "qipan.trialPod" (list . 999) | nindent 6 }}
      containers:
        - name: postgres
          image: {{ quote .Values.trial.postgres.image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- include "qipan.confinement" . | nindent 10 }}
          args: [postgres, -c, max_connections=300]
          env:
            - {name: POSTGRES_USER, value: qipan}
            - {name: PGDATA, value: /var/lib/postgresql/data/qipan}
            {{- include "qipan.fromSecret" (list . "POSTGRES_PASSWORD" "database" "migrate-password" false) | nindent 12 }}
            {{- range $services }}
            {{- include "qipan.fromSecret" (list $ (printf "%s_PASSWORD" (upper .)) "database" (printf "%s-password" .) false) | nindent 12 }}
            {{- end }}
          ports:
            - {name: postgres, containerPort: 5432}
          readinessProbe:
            # By TCP, on which the server does not listen while the database is being made.
            exec: {command: [pg_isready, -h, 127.0.0.1, -U, qipan]}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.trial.postgres.resources }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: roles, mountPath: /docker-entrypoint-initdb.d, readOnly: true}
            - {name: sockets, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: roles, configMap: {name: {{ include "qipan.nameOf" $this }}}}
        - {name: sockets, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.trial.postgres.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .Values.trial.postgres.storage }}}
{{- end }}

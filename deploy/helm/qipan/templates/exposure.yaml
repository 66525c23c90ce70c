{{- $gateway := include "qipan.nameOf" (list . "gateway") }}
{{- with .Values.publicService }}
{{- if .enabled }}
{{- $isPlain := empty $.Values.gateway.tls.existingSecret }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "qipan.metadata" (list $ "public") | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  type: {{ .type }}
  externalTrafficPolicy: {{ .externalTrafficPolicy }}
  selector:
    {{- include "qipan.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - name: public
      port: {{ .port | default (ternary 80 443 $isPlain) }}
      targetPort: {{ ternary "grpc" "tls" $isPlain }}
{{- end }}
{{- end }}

{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "qipan.metadata" (list $ "gateway") | nindent 2 }}
  {{- /* ingress-nginx refuses a body of over 1 MiB by default. The gateway has limits of its own, which are below this. */}}
  annotations: {{ merge (deepCopy .annotations) (dict "nginx.ingress.kubernetes.io/proxy-body-size" "16m") | toJson }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $gateway }}, port: {name: grpc}}
{{- end }}
{{- end }}

{{- range $kind, $route := dict "GRPCRoute" .Values.grpcRoute "HTTPRoute" .Values.httpRoute }}
{{- if $route.enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- include "qipan.metadata" (list $ "gateway") | nindent 2 }}
spec:
  parentRefs: {{ toJson $route.parentRefs }}
  hostnames: {{ toJson $route.hostnames }}
  rules:
    - backendRefs: [{name: {{ $gateway }}, port: 7700}]
      {{- if eq $kind "HTTPRoute" }}
      # A watch lasts as long as its game.
      timeouts: {request: 0s}
      {{- end }}
{{- end }}
{{- end }}

{{- /* A GRPCRoute has no field for a timeout, and Envoy Gateway ends its calls after 15 s by default. */}}
{{- if and .Values.grpcRoute.enabled .Values.grpcRoute.envoyGatewayPolicy (.Capabilities.APIVersions.Has "gateway.envoyproxy.io/v1alpha1") }}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata:
  {{- include "qipan.metadata" (list . "gateway") | nindent 2 }}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: GRPCRoute, name: {{ $gateway }}}]
  timeout:
    http: {requestTimeout: 0s}
{{- end }}

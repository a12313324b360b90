{{- if include "npukit.operator.enabled" . -}}
{{- include "npukit.operator.check" . -}}
{{- $operator := .Values.operator -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: npukit-operator
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "npukit.operator.labels" . | nindent 4 }}
spec:
  replicas: {{ int $operator.replicas }}
  selector:
    matchLabels:
      {{- include "npukit.operator.selector" . | nindent 6 }}
  strategy:
    {{- if $operator.hostNetwork }}
    # On a single node, a new pod could never get the ports while the old one runs.
    type: Recreate
    {{- else }}
    type: RollingUpdate
    {{- /* Left to its defaults, this field would outlive a change to Recreate, and fail it. */}}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  template:
    metadata:
      labels:
        {{- include "npukit.operator.selector" . | nindent 8 }}
      {{- with $operator.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "npukit.operator.pod" . | nindent 6 }}
      containers:
        - name: operator
          {{- include "npukit.operator.container" . | nindent 10 }}
          args:
            - -namespace={{ .Release.Namespace }}
            - -image={{ include "npukit.image" . }}
            - -deployment=npukit-operator
            - -leaderElect=true
            - -healthAddress=:{{ int $operator.healthPort }}
            - -webhookAddress=:{{ int $operator.webhookPort }}
            - -webhookService=npukit-webhook
          ports:
            - name: health
              containerPort: {{ int $operator.healthPort }}
            - name: webhook
              containerPort: {{ int $operator.webhookPort }}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
---
apiVersion: v1
kind: Service
metadata:
  name: npukit-webhook
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "npukit.operator.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "npukit.operator.selector" . | nindent 4 }}
  ports:
    - name: https
      port: 443
      targetPort: webhook
{{- end }}

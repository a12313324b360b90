{{- if include "npukit.operator.enabled" . -}}
{{- include "npukit.operator.check" . -}}
{{- if .Values.operator.cleanup.enabled -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: npukit-cleanup
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "npukit.operator.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
    # A Job that has failed stays, since its log says why.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: npukit
        app.kubernetes.io/component: cleanup
    spec:
      restartPolicy: Never
      {{- include "npukit.operator.pod" . | nindent 6 }}
      containers:
        - name: cleanup
          {{- include "npukit.operator.container" . | nindent 10 }}
          args:
            - cleanup
            - -namespace={{ .Release.Namespace }}
            {{- if .Values.operator.cleanup.force }}
            - -force
            {{- end }}
{{- end }}
{{- end }}

{{- $operator := include "npukit.operator.enabled" . -}}
{{- $namespaces := (.Values.claimTemplates | default dict).namespaces -}}
{{- if and $namespaces (or $operator .Values.devicePlugin.dra) -}}
{{- if $operator -}}
  {{- with include "npukit.dra.absence" . }}{{ fail (printf "\nclaimTemplates %s" .) }}{{ end -}}
{{- end -}}
{{- range $namespace := $namespaces }}
{{- range $name, $devices := include "npukit.dra.claims" $ | fromYaml }}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels:
    {{- include "npukit.operator.labels" $ | nindent 4 }}
spec:
  spec:
    devices:
      {{- toYaml $devices | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}

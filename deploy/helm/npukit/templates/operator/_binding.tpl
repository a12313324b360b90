{{/* Gives an account the role of the same name, from a map of kind, name and root. */}}
{{- define "npukit.operator.binding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata:
  name: {{ .name }}
  {{- if eq .kind "Role" }}
  namespace: {{ quote .root.Release.Namespace }}
  {{- end }}
  labels:
    {{- include "npukit.operator.labels" .root | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ .name }}
    namespace: {{ quote .root.Release.Namespace }}
{{- end -}}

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

{{/* The rules for one object, from a list of group, resource and name. RBAC cannot name what is created. */}}
{{- define "npukit.operator.ownObject" -}}
- {apiGroups: [{{ index . 0 | quote }}], resources: [{{ index . 1 }}], verbs: [create]}
- {apiGroups: [{{ index . 0 | quote }}], resources: [{{ index . 1 }}], resourceNames: [{{ index . 2 }}], verbs: [list, watch, patch, delete]}
{{- end -}}

{{/* The plugin's account and rights, from a map of names, labels, namespace, dra and applyLast. */}}
{{- define "npukit.plugin.rights" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .names.account }}
  namespace: {{ quote .namespace }}
  labels:
    {{- .labels | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .names.role }}
  labels:
    {{- .labels | nindent 4 }}
    {{- if .applyLast }}
    # The vendor's pods need more than this role gives, so apply it once they are gone.
    npukit.io/apply: last
    {{- end }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
  - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  {{- if .dra }}
  - {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [list, watch, create, update, delete]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .names.binding }}
  labels:
    {{- .labels | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ .names.role }}
subjects:
  - kind: ServiceAccount
    name: {{ .names.account }}
    namespace: {{ quote .namespace }}
---
# Volcano reads each node's ConfigMap in kube-system, wherever the plugin runs.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .names.role }}
  namespace: kube-system
  labels:
    {{- .labels | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .names.binding }}
  namespace: kube-system
  labels:
    {{- .labels | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ .names.role }}
subjects:
  - kind: ServiceAccount
    name: {{ .names.account }}
    namespace: {{ quote .namespace }}
{{- end -}}

{{- if include "npukit.operator.enabled" . -}}
{{- $labels := include "npukit.operator.labels" . -}}
{{- range list "npukit-operator" "npukit-agent" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ . }}
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- $labels | nindent 4 }}
---
{{ include "npukit.operator.binding" (dict "kind" "ClusterRole" "name" . "root" $) }}
---
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: npukit-operator
  labels:
    {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  - {apiGroups: [npukit.io], resources: [npunodes], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [npukit.io], resources: [npupools, npuclusters], verbs: [get, list, watch, delete]}
  - {apiGroups: [npukit.io], resources: [npunodes/status, npupools/status, npuclusters/status], verbs: [patch]}
  - {apiGroups: [apps], resources: [daemonsets], verbs: [list, watch]}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [monitoring.coreos.com], resources: [servicemonitors], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [get, list, watch, create, update, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: npukit-operator
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, create, delete]}
  - {apiGroups: [""], resources: [services, secrets], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [apps], resources: [daemonsets], verbs: [get, create, update, patch, delete]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, delete]}
---
{{ include "npukit.operator.binding" (dict "kind" "Role" "name" "npukit-operator" "root" .) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: npukit-agent
  labels:
    {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [npukit.io], resources: [npunodes], verbs: [get, list, watch]}
  - {apiGroups: [npukit.io], resources: [npunodes/status], verbs: [patch]}
---
{{ include "npukit.plugin.rights" (dict
  "names" (dict "account" "npukit-plugin" "role" "npukit-plugin" "binding" "npukit-plugin")
  "labels" $labels
  "namespace" .Release.Namespace
  "applyLast" false) }}
{{- end }}

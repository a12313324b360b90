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
  - {apiGroups: [npukit.io], resources: [npunodes], verbs: [get, list, watch, create, patch, delete]}
  # To tell which pods hold NPUs through claims.
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get]}
  # Only the cleanup deletes these.
  - {apiGroups: [npukit.io], resources: [npupools, npuclusters], verbs: [list, watch, delete]}
  - {apiGroups: [npukit.io], resources: [npunodes/status, npupools/status, npuclusters/status], verbs: [patch]}
  {{- include "npukit.operator.ownObject" (list "node.k8s.io" "runtimeclasses" "ascend") | nindent 2 }}
  {{- include "npukit.operator.ownObject" (list "resource.k8s.io" "deviceclasses" "npu.huawei.com, vnpu.huawei.com") | nindent 2 }}
  {{- include "npukit.operator.ownObject" (list "monitoring.coreos.com" "servicemonitors" "npukit-exporter") | nindent 2 }}
  {{- include "npukit.operator.ownObject" (list "admissionregistration.k8s.io" "mutatingwebhookconfigurations" "npukit-webhook") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: npukit-operator
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create, delete]}
  - {apiGroups: [apps], resources: [daemonsets], verbs: [list, watch, create, patch, delete]}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [npukit-operator], verbs: [get]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [npukit-operator], verbs: [get, update, delete]}
  {{- include "npukit.operator.ownObject" (list "" "services" "npukit-exporter") | nindent 2 }}
  {{- include "npukit.operator.ownObject" (list "" "secrets" "npukit-webhook") | nindent 2 }}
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
  "dra" true
  "applyLast" false) }}
{{- end }}

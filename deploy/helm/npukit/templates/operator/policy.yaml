{{- if include "npukit.operator.enabled" . -}}
{{- if and .Values.operator.admissionPolicy (semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version) -}}
# RBAC can name neither a part of a status nor the node that a token is from.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: npukit-agent
  labels:
    {{- include "npukit.operator.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [npukit.io], apiVersions: ["*"], operations: [UPDATE], resources: [npunodes/status]}
  matchConditions:
    - name: by-an-agent
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:npukit-agent'
  variables:
    - name: before
      expression: "has(oldObject.status) ? dyn(oldObject.status) : dyn({})"
    - name: after
      expression: "has(object.status) ? dyn(object.status) : dyn({})"
    - name: nodes
      expression: request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([])
  validations:
    - expression: >-
        variables.before.all(field, field == 'host' || field in variables.after)
        && variables.after.all(field, field == 'host'
        || field in variables.before && variables.before[field] == variables.after[field])
      reason: Forbidden
      message: an agent may write only status.host
    - expression: variables.nodes.all(node, node == object.metadata.name)
      reason: Forbidden
      message: an agent may write only the NPUNode of its own node
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: npukit-agent
  labels:
    {{- include "npukit.operator.labels" . | nindent 4 }}
spec:
  policyName: npukit-agent
  validationActions: [Deny]
{{- end }}
{{- end }}

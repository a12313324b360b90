{{/* Not empty if the operator is on. With --reuse-values, an older release has no such values. */}}
{{- define "npukit.operator.enabled" -}}
{{- if (.Values.operator | default dict).enabled }}true{{ end -}}
{{- end -}}

{{/* Refuses what the schema cannot explain well. */}}
{{- define "npukit.operator.check" -}}
{{- $operator := .Values.operator -}}
{{- range list "replicas" "healthPort" "webhookPort" "cleanup" -}}
  {{- if not (hasKey $operator .) -}}
    {{- fail (printf "\noperator.%s has no value. Use --reset-then-reuse-values in place of --reuse-values." .) -}}
  {{- end -}}
{{- end -}}
{{- if eq (int $operator.healthPort) (int $operator.webhookPort) -}}
  {{- fail "\noperator.healthPort and operator.webhookPort are the same. Change one." -}}
{{- end -}}
{{- end -}}

{{/* A Deployment's selector cannot be changed: an edit here breaks every upgrade. */}}
{{- define "npukit.operator.selector" -}}
app.kubernetes.io/name: npukit
app.kubernetes.io/component: operator
{{- end -}}

{{- define "npukit.operator.labels" -}}
app.kubernetes.io/name: npukit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* What the pods of the operator and of the cleanup have in common. */}}
{{- define "npukit.operator.pod" -}}
{{- $operator := .Values.operator -}}
serviceAccountName: npukit-operator
enableServiceLinks: false
nodeSelector:
  {{- merge (dict "kubernetes.io/os" "linux") ($operator.nodeSelector | default dict) | toYaml | nindent 2 }}
{{- with $operator.affinity }}
affinity:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $operator.tolerations }}
tolerations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $operator.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- if $operator.hostNetwork }}
hostNetwork: true
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
{{- end -}}

{{/* The same for their containers. */}}
{{- define "npukit.operator.container" -}}
image: {{ include "npukit.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
command: [/opt/npukit/bin/npu-operator]
{{- with .Values.operator.resources }}
resources:
  {{- toYaml . | nindent 2 }}
{{- end }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}

{{/* Removes the CEL rules from a schema, in place. */}}
{{- define "npukit.operator.dropRules" -}}
{{- if kindIs "map" . -}}
  {{- $_ := unset . "x-kubernetes-validations" -}}
{{- end -}}
{{- if or (kindIs "map" .) (kindIs "slice" .) -}}
  {{- range . }}{{ include "npukit.operator.dropRules" . }}{{ end -}}
{{- end -}}
{{- end -}}

{{- $plugin := .Values.devicePlugin -}}
{{- if and $plugin.publish (not $plugin.sealedKubeConfig) (not (include "npukit.operator.enabled" .)) -}}
{{- include "npukit.plugin.rights" (dict
  "names" (include "npukit.plugin.names" . | fromYaml)
  "labels" (include "npukit.plugin.labels" .)
  "namespace" .Release.Namespace
  "dra" (include "npukit.dra.access" .)
  "applyLast" $plugin.vendorNames) }}
{{- end }}

{{- /* Templates, since Helm never upgrades what a chart has in crds/. */ -}}
{{- if include "npukit.operator.enabled" . -}}
{{- range $file, $_ := .Files.Glob "generated-crds/*.yaml" }}
{{- $crd := $.Files.Get $file | fromYaml }}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}
{{- if semverCompare "<1.25.0-0" $.Capabilities.KubeVersion.Version }}
{{- include "npukit.operator.dropRules" $crd }}
{{- end }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}

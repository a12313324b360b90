{{- /* A ServiceAccount without a namespace is taken from the binding's own. */ -}}
{{- $binding := include "object" (list . "RoleBinding" "npukit-operator") | fromYaml -}}
{{- $_ := unset $binding.metadata "namespace" -}}
{{- $_ := unset (first $binding.subjects) "namespace" -}}
{{ toYaml $binding }}

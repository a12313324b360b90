{{- /* Not among the CSV's permissions, which OLM would widen to every namespace. */ -}}
{{- $role := include "object" (list . "Role" "npukit-operator") | fromYaml -}}
{{- $_ := unset $role.metadata "namespace" -}}
{{ toYaml $role }}

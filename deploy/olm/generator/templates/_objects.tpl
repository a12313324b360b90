{{/* The documents of a YAML text, as a YAML list, without the labels that tell of Helm. */}}
{{- define "objects" -}}
{{- $objects := list -}}
{{- range regexSplit "(?m)^---$" . -1 -}}
  {{- with fromYaml . -}}
    {{- if .Error }}{{ fail .Error }}{{ end -}}
    {{- if .metadata.labels -}}
      {{- $_ := set .metadata "labels" (pick .metadata.labels "app.kubernetes.io/name") -}}
    {{- end -}}
    {{- $objects = append $objects . -}}
  {{- end -}}
{{- end -}}
{{- toYaml $objects -}}
{{- end -}}

{{/* The one object of the chart that has a kind and a name, from a list of root, kind and name. */}}
{{- define "object" -}}
{{- $found := list -}}
{{- range include "objects" (first .).Values.chart | fromYamlArray -}}
  {{- if and (eq .kind (index $ 1)) (eq .metadata.name (index $ 2)) -}}
    {{- $found = append $found . -}}
  {{- end -}}
{{- end -}}
{{- if ne (len $found) 1 -}}
  {{- fail (printf "The chart has %d of %s %s, not one." (len $found) (index . 1) (index . 2)) -}}
{{- end -}}
{{- toYaml (first $found) -}}
{{- end -}}

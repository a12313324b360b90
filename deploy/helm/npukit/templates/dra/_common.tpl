{{/* Says why the cluster cannot have DRA, to follow a value's name. Empty if it can. */}}
{{- define "npukit.dra.absence" -}}
{{- if not (and (.Capabilities.APIVersions.Has "resource.k8s.io/v1") (semverCompare ">=1.34.0-0" .Capabilities.KubeVersion.Version)) -}}
needs the API resource.k8s.io/v1 of Kubernetes 1.34 or later, which this cluster ({{ .Capabilities.KubeVersion.Version }}) does not serve. Do without it, or give helm template --kube-version and --api-versions.
{{- end -}}
{{- end -}}

{{/* Not empty if the plugin gets the mounts and rights of DRA. Claims outlast a change of mode. */}}
{{- define "npukit.dra.access" -}}
{{- $plugin := .Values.devicePlugin -}}
{{- $keep := toString $plugin.keepDraAccess -}}
{{- if or $plugin.dra (eq $keep "true") -}}
true
{{- else if ne $keep "false" -}}
  {{- $name := (include "npukit.plugin.names" . | fromYaml).daemonSet -}}
  {{- range lookup "apps/v1" "DaemonSet" .Release.Namespace $name | dig "spec" "template" "spec" "volumes" list -}}
    {{- if eq .name "dra-socket" }}true{{ end -}}
  {{- end -}}
{{- end -}}
{{- end -}}

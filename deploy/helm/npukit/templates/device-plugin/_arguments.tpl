{{/* The plugin's flags, as a YAML list. */}}
{{- define "npukit.plugin.arguments" -}}
{{- $plugin := .Values.devicePlugin -}}
- -volcanoType={{ $plugin.volcano }}
{{- if $plugin.dra }}
- -dra=true
{{- end }}
{{- if $plugin.dynamicVnpus }}
- -presetVirtualDevice=false
{{- end }}
- -deviceInjection={{ $plugin.deviceInjection }}
{{- if $plugin.metrics.enabled }}
- -metricsAddress=:{{ int $plugin.port }}
{{- else }}
- -enable-healthz
- -healthz-address={{ int $plugin.port }}
{{- end }}
{{- if not $plugin.hostPaths.log }}
- -maxBackups=1
{{- end }}
{{- range $plugin.extraArgs }}
{{- /* The edge log's own folder is on the read-only root. */}}
{{- if regexMatch "^--?fdFlag(=|$)" . }}
- -edgeLogFile=/var/log/mindx-dl/devicePlugin/devicePlugin.log
{{- end }}
{{- end }}
{{- range $plugin.extraArgs }}
{{- /* The kubelet expands $(NAME), and reads $$ as one dollar sign. */}}
- {{ replace "$" "$$" . | toJson }}
{{- end }}
{{- end -}}

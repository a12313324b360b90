{{/* Refuses what the schema cannot explain well, with every problem at once. */}}
{{- define "npukit.plugin.check" -}}
{{- $plugin := .Values.devicePlugin -}}
{{- $problems := list -}}

{{- if and $plugin.volcano (not $plugin.publish) -}}
  {{- $problems = append $problems "volcano needs the API server. Set devicePlugin.publish=true." -}}
{{- end -}}
{{- if $plugin.dra -}}
  {{- if $plugin.volcano -}}
    {{- $problems = append $problems "dra and volcano are two ways to choose a pod's chips. Turn one off." -}}
  {{- end -}}
  {{- if not $plugin.publish -}}
    {{- $problems = append $problems "dra needs the API server. Set devicePlugin.publish=true." -}}
  {{- end -}}
  {{- if has $plugin.deviceInjection (list "runtime" "nodes") -}}
    {{- $problems = append $problems "dra gives containers their chips through CDI. Set devicePlugin.deviceInjection=auto." -}}
  {{- end -}}
  {{- with include "npukit.dra.absence" . -}}
    {{- $problems = append $problems (printf "dra %s" .) -}}
  {{- end -}}
{{- else if and (include "npukit.dra.access" .) (not $plugin.publish) -}}
  {{- $problems = append $problems "publish=false would leave the ResourceSlices of dra in place. Once no pod has a claim, set devicePlugin.keepDraAccess=false." -}}
{{- end -}}
{{- if and $plugin.sealedKubeConfig (not $plugin.publish) -}}
  {{- $problems = append $problems "sealedKubeConfig has no use without publishing. Set devicePlugin.publish=true." -}}
{{- end -}}
{{- if and $plugin.dynamicVnpus (not $plugin.volcano) -}}
  {{- $problems = append $problems "dynamicVnpus works only under Volcano. Set devicePlugin.volcano=true." -}}
{{- end -}}
{{- if and $plugin.dynamicVnpus (not $plugin.nodeSelector) -}}
  {{- $problems = append $problems "dynamicVnpus cannot start on every node. Select the 310P and A2 nodes with devicePlugin.nodeSelector." -}}
{{- end -}}
{{- if and (or $plugin.dra (eq $plugin.deviceInjection "cdi")) $plugin.hostPaths.driver -}}
  {{- if ne (clean $plugin.hostPaths.driver) "/usr/local/Ascend/driver" -}}
    {{- $clash := "gives pods the host's /usr/local/Ascend/driver, but hostPaths.driver names another folder." -}}
    {{- if $plugin.dra -}}
      {{- $problems = append $problems (printf "dra %s Install the driver there, or do without dra." $clash) -}}
    {{- else -}}
      {{- $problems = append $problems (printf "deviceInjection=cdi %s Choose nodes or runtime." $clash) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- if and $plugin.metrics.serviceMonitor.enabled (not $plugin.metrics.enabled) -}}
  {{- $problems = append $problems "metrics.serviceMonitor would have nothing to scrape. Set devicePlugin.metrics.enabled=true." -}}
{{- end -}}
{{- range $label, $_ := include "npukit.plugin.selector" . | fromYaml -}}
  {{- if hasKey ($plugin.podLabels | default dict) $label -}}
    {{- $problems = append $problems (printf "podLabels has %s, by which the DaemonSet finds its pods. Remove it." $label) -}}
  {{- end -}}
{{- end -}}

{{/* The pod's mounts, rights and probes must agree with these flags. */}}
{{- $remedies := dict
  "dra" "Set devicePlugin.dra"
  "volcanoType" "Set devicePlugin.volcano"
  "presetVirtualDevice" "Set devicePlugin.dynamicVnpus"
  "deviceInjection" "Set devicePlugin.deviceInjection"
  "metricsAddress" "Set devicePlugin.port and devicePlugin.metrics.enabled"
  "logFile" "Set devicePlugin.hostPaths.log"
  "edgeLogFile" "Set devicePlugin.hostPaths.log"
  "hostRoot" "Set devicePlugin.hostPaths"
  "stateDir" "Use the default folder, where the npukit command looks," -}}
{{- if not $plugin.metrics.enabled -}}
  {{- $_ := set $remedies "enable-healthz" "Set devicePlugin.port" -}}
  {{- $_ := set $remedies "healthz-address" "Set devicePlugin.port" -}}
{{- end -}}
{{- range $plugin.extraArgs -}}
  {{- $flag := regexFind "^--?[A-Za-z0-9-]+" . | trimAll "-" -}}
  {{- if hasKey $remedies $flag -}}
    {{- $problems = append $problems (printf "extraArgs has -%s, which the chart must know of. %s instead." $flag (get $remedies $flag)) -}}
  {{- else if regexMatch "^-[^=\\s]+(=\\S*)?\\s+-|^-[^=\\s]+\\s" . -}}
    {{- $problems = append $problems (printf "extraArgs has several words in the entry for -%s. Write one -flag=value to an entry." $flag) -}}
  {{- end -}}
{{- end -}}

{{- if $problems -}}
  {{- fail (printf "\ndevicePlugin.%s" (join "\ndevicePlugin." $problems)) -}}
{{- end -}}
{{- end -}}

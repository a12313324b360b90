apiVersion: v2
name: npukit
description: A device plugin and a driver operator for Huawei Ascend NPUs. Independent of Huawei.
type: application
# Both equal the version in pom.xml.
version: 0.1.0
appVersion: "0.1.0"
# The suffix admits releases such as v1.28.3-r0, which count as previews.
kubeVersion: ">=1.19.0-0"
keywords: [ascend, npu, device-plugin, operator, volcano]

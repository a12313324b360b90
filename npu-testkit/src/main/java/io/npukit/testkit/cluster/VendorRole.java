package io.npukit.testkit.cluster;

import java.util.Locale;

/** The cluster-wide rights that the vendor's manifests give to its device plugin. */
public enum VendorRole {
  /** Cannot watch anything, patch a pod or record an Event. */
  V3_0(
      """
      - {apiGroups: [""], resources: [pods], verbs: [get, list, update]}
      - {apiGroups: [""], resources: [nodes], verbs: [get]}
      - {apiGroups: [""], resources: [nodes/status], verbs: [get, patch]}
      - {apiGroups: [""], resources: [configmaps], verbs: [get, create, update]}
      """),
  V7_3(
      """
      - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, update, patch]}
      - {apiGroups: [""], resources: [nodes], verbs: [get, patch]}
      - {apiGroups: [""], resources: [nodes/status], verbs: [get, patch, update]}
      - {apiGroups: [""], resources: [nodes/proxy], verbs: [get]}
      - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update]}
      - {apiGroups: [""], resources: [events], verbs: [create]}
      """);

  private static final String MANIFEST =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: %1$s}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s}
      subjects: [{kind: ServiceAccount, namespace: kube-system, name: %1$s}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: %1$s}
      rules:
      %2$s""";

  private final String rules;

  VendorRole(String rules) {
    this.rules = rules;
  }

  /** Returns the user under which the audit log shows the holder of {@link #grant}'s token. */
  public String user() {
    return "system:serviceaccount:kube-system:" + account();
  }

  /**
   * Makes a ServiceAccount with exactly these rights, and returns a token of it, good for an hour,
   * once they are in force.
   */
  public String grant(ControlPlane plane) {
    plane.apply(MANIFEST.formatted(account(), rules));
    String token = plane.serviceAccountToken("kube-system", account());
    plane.awaitSuccess("the role " + account(), "auth", "can-i", "list", "pods", "--as=" + user());
    return token;
  }

  private String account() {
    return "device-plugin-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

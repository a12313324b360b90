package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Admin.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A ServiceAccount in {@code kube-system} with a ClusterRole of its own. */
record Account(Admin admin, String name) {
  private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1/";
  private static final String ACCOUNTS = "/api/v1/namespaces/kube-system/serviceaccounts";

  /** Creates one that has no rights yet. */
  static Account create(Admin admin, String name) {
    Map<String, String> metadata = Map.of("name", name);
    admin.create(ACCOUNTS, Map.of("metadata", metadata));
    admin.create(RBAC + "clusterroles", Map.of("metadata", metadata));
    admin.create(
        RBAC + "clusterrolebindings",
        Map.of(
            "metadata", metadata,
            "roleRef", Map.of("kind", "ClusterRole", "name", name),
            "subjects",
                List.of(
                    Map.of("kind", "ServiceAccount", "namespace", "kube-system", "name", name))));
    return new Account(admin, name);
  }

  String user() {
    return "system:serviceaccount:kube-system:" + name;
  }

  String newToken() {
    return text(
        admin.create(ACCOUNTS + "/" + name + "/token", Map.of("spec", Map.of())),
        "status",
        "token");
  }

  /** Gives it exactly this role, and waits until that is in force. */
  void grant(Role role) {
    admin.patch(RBAC + "clusterroles/" + name, Map.of("rules", role.rulesWithout()));
    awaitRight("list", "pods", true);
    awaitRight("watch", "pods", role == Role.V7_3);
  }

  /** Gives it the role without any right on pods, so that every list of them fails. */
  void grantAllButPods(Role role) {
    admin.patch(RBAC + "clusterroles/" + name, Map.of("rules", role.rulesWithout("pods")));
    awaitRight("update", "configmaps", true);
    awaitRight("list", "pods", false);
  }

  /** Lets it patch pods, and no longer get or update them, as our manifests do. */
  void narrowPodsToPatch() {
    List<Map<String, List<String>>> rules = new ArrayList<>(Role.V7_3.rulesWithout("pods"));
    rules.add(
        Map.of(
            "apiGroups", List.of(""),
            "resources", List.of("pods"),
            "verbs", List.of("list", "watch", "patch")));
    admin.patch(RBAC + "clusterroles/" + name, Map.of("rules", rules));
    awaitRight("get", "pods", false);
  }

  /** Adds the rights that docs/dra.md names. */
  void grantDra() {
    List<Map<String, List<String>>> rules = new ArrayList<>(Role.V7_3.rulesWithout());
    Map.of("resourceclaims", "get", "resourceslices", "list watch create update delete")
        .forEach(
            (resource, verbs) ->
                rules.add(
                    Map.of(
                        "apiGroups",
                        List.of("resource.k8s.io"),
                        "resources",
                        List.of(resource),
                        "verbs",
                        List.of(verbs.split(" ")))));
    admin.patch(RBAC + "clusterroles/" + name, Map.of("rules", rules));
    awaitRight("resource.k8s.io", "get", "resourceclaims", true);
  }

  private void awaitRight(String verb, String resource, boolean allowed) {
    awaitRight("", verb, resource, allowed);
  }

  private void awaitRight(String group, String verb, String resource, boolean allowed) {
    Map<String, Object> spec =
        Map.of(
            "user",
            user(),
            "resourceAttributes",
            Map.of("group", group, "verb", verb, "resource", resource));
    String reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
    Waits.eventually(
        () ->
            assertThat(text(admin.create(reviews, Map.of("spec", spec)), "status", "allowed"))
                .isEqualTo(Boolean.toString(allowed)));
  }
}

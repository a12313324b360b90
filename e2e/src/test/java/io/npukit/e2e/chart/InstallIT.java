package io.npukit.e2e.chart;

import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The chart and the manifests on a real control plane, which has no kubelet. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InstallIT {
  /** The fields of the Prometheus Operator's resource that the chart may use. */
  private static final String SERVICE_MONITORS =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: servicemonitors.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        names: {kind: ServiceMonitor, plural: servicemonitors}
        scope: Namespaced
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required: [selector, endpoints]
                  properties:
                    selector:
                      type: object
                      properties:
                        matchLabels: {type: object, additionalProperties: {type: string}}
                    endpoints:
                      type: array
                      items:
                        type: object
                        properties:
                          port: {type: string}
                          path: {type: string}
                          interval: {type: string}
                          honorLabels: {type: boolean}
                          relabelings:
                            type: array
                            items:
                              type: object
                              properties:
                                action: {type: string}
                                sourceLabels: {type: array, items: {type: string}}
                                targetLabel: {type: string}
      """;

  private static final String SYSTEM = "--namespace=kube-system";
  private static final String VENDOR_IMAGE = "ascend-k8sdeviceplugin:v3.0.0";

  @AutoClose private final ControlPlane plane = ControlPlane.startAudited(RightsTests.AUDIT_POLICY);
  private Path folder;
  private Helm helm;

  @BeforeAll
  void addServiceMonitors(@TempDir Path home) {
    folder = home;
    helm = Helm.on(plane, home);
    plane.apply(SERVICE_MONITORS);
    plane.kubectl("wait", "--for=condition=Established", "crd", "--all");
  }

  @ParameterizedTest
  @EnumSource
  void theChartPassesStrictValidation(Setup setup) throws IOException {
    assertValid(helm.render(setup.values));
  }

  @ParameterizedTest
  @EnumSource
  void aManifestPassesStrictValidation(Variant variant) throws IOException {
    assertValid(Manifest.shipped(variant));
  }

  @Test
  void thatValidationRefusesAnUnknownField() {
    String text = Manifest.shipped(Variant.ASCEND_910).text();

    assertThatThrownBy(() -> assertValid(new Manifest(text.replace("privileged:", "priviliged:"))))
        .hasMessageContaining("unknown field");
  }

  @Test
  void helmInstallsUpgradesAndLeavesNothingBehind() {
    String release = "--selector=app.kubernetes.io/instance=npukit";
    String kinds =
        "daemonsets,serviceaccounts,clusterroles,clusterrolebindings,roles,rolebindings,services,"
            + "servicemonitors";
    String[] list = {"get", kinds, "-A", release, "-o=jsonpath={.items[*].kind}"};

    helm.install("npu", Setup.TAILORED.values);
    assertThat(plane.kubectl(list))
        .isEqualTo(
            "DaemonSet ServiceAccount ClusterRole ClusterRoleBinding Role RoleBinding Service"
                + " ServiceMonitor");

    helm.install("npu", Setup.SEALED.values);
    assertThat(plane.kubectl(list)).isEqualTo("DaemonSet");
    String facts =
        "{.spec.template.spec.serviceAccountName} {.spec.updateStrategy.rollingUpdate.maxSurge}";
    assertThat(plane.kubectl("get", "ds/npukit-device-plugin", "-nnpu", "-o=jsonpath=" + facts))
        .isEqualTo("default 0");

    helm.uninstall("npu");
    assertThat(plane.kubectl(list)).isEmpty();
  }

  @Test
  void theManifestsReplaceTheVendorsInPlaceAndTheVendorsComeBack() throws IOException {
    String vendors = all(variant -> variant.vendorManifest(VENDOR_IMAGE));
    String ours = "--filename=" + write(all(variant -> Manifest.shipped(variant).text()));
    plane.apply(vendors);
    List<JsonObject> before = daemonSets();
    try {
      plane.kubectl("apply", ours, "--selector=npukit.io/apply!=last");
      assertThat(mayUpdatePods()).as("the vendor's pods, while they last").isTrue();
      plane.kubectl("apply", ours);
      await().atMost(PATIENCE).until(() -> !mayUpdatePods());

      List<JsonObject> replaced = daemonSets();
      assertThat(replaced)
          .map(InstallIT::uid)
          .isEqualTo(before.stream().map(InstallIT::uid).toList());
      assertThat(replaced)
          .map(InstallIT::podOf)
          .as("no rest of the vendor's")
          .isEqualTo(podsAsIfNew());

      plane.apply(vendors);
      List<JsonObject> restored = daemonSets();
      for (int i = 0; i < restored.size(); i++) {
        Variant variant = List.of(Variant.values()).get(i);
        JsonObject pod = podOf(restored.get(i));
        if (!variant.isForVolcano()) {
          // The API server keeps an account that a manifest no longer names.
          List.of("serviceAccount", "serviceAccountName").forEach(pod::remove);
        }
        assertThat(pod).as(variant.label()).isEqualTo(podOf(before.get(i)));
      }
      await().atMost(PATIENCE).until(this::mayUpdatePods);
    } finally {
      plane.kubectl("delete", ours, "--ignore-not-found", "--wait=false");
    }
  }

  @Test
  void manifestsForSeveralProductsEachRunOnTheirOwnNodes() throws IOException {
    List<Variant> variants = List.of(Variant.ASCEND_310, Variant.VOLCANO_310P, Variant.VOLCANO_910);
    String ours =
        variants.stream().map(variant -> Manifest.shipped(variant).text()).collect(joining("\n"));
    for (Variant variant : variants) {
      addNode("for-" + variant.daemonSet(), variant.nodeLabel());
    }
    addNode("soc", Variant.VOLCANO_310P.nodeLabel() + ", servertype=soc");
    addNode("plain", "accelerator=none");
    plane.apply(ours);
    try {
      String ownersAndNodes =
          "-o=jsonpath={range .items[*]}{.metadata.ownerReferences[0].name} "
              + "{..matchFields[0].values[0]}{'\\n'}{end}";
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(plane.kubectl("get", "pods", SYSTEM, ownersAndNodes).lines())
                      .containsExactlyInAnyOrderElementsOf(
                          variants.stream()
                              .map(variant -> variant.daemonSet() + " for-" + variant.daemonSet())
                              .toList()));
    } finally {
      plane.kubectl("delete", "--filename=" + write(ours), "--wait=false");
      plane.kubectl("delete", "nodes", "--selector=accelerator");
    }
  }

  @Nested
  class Rights extends RightsTests {
    Rights() {
      super(plane, helm);
    }
  }

  @Nested
  class Dra extends DraTests {
    Dra() {
      super(plane, helm);
    }
  }

  /** The pod is checked as well, since a DaemonSet's template is held to fewer rules. */
  private void assertValid(Manifest manifest) throws IOException {
    JsonObject spec = manifest.pod();
    spec.addProperty("serviceAccountName", "default");
    Map<String, Object> pod =
        Map.of("apiVersion", "v1", "kind", "Pod", "metadata", Map.of("name", "p"), "spec", spec);
    Path file = write(manifest.text() + "\n---\n" + new Gson().toJson(pod));

    String answer =
        plane.kubectl(
            "create",
            "--dry-run=server",
            "--validate=strict",
            "--warnings-as-errors",
            "-f=" + file);

    assertThat(answer.lines()).hasSize(manifest.kinds().size() + 1);
  }

  /** Returns the pods that our manifests would describe in a cluster without the vendor's. */
  private List<JsonObject> podsAsIfNew() throws IOException {
    String renamed =
        all(
            variant -> {
              JsonObject daemonSet = Manifest.shipped(variant).object("DaemonSet");
              daemonSet.getAsJsonObject("metadata").addProperty("name", "new");
              return "# YAML\n" + daemonSet;
            });
    String pods = "-o=jsonpath={.spec.template.spec}{'\\n'}";
    return plane
        .kubectl("create", "--dry-run=server", "--validate=false", pods, "-f=" + write(renamed))
        .lines()
        .map(InstallIT::parse)
        .toList();
  }

  /** Returns the six, in the order of the variants. */
  private List<JsonObject> daemonSets() {
    Stream<String> names = Stream.of(Variant.values()).map(Variant::daemonSet);
    String[] get =
        Stream.concat(Stream.of("get", "daemonsets", SYSTEM, "-o=json"), names)
            .toArray(String[]::new);
    return Manifest.children(parse(plane.kubectl(get)), "items");
  }

  private boolean mayUpdatePods() throws IOException {
    Path review =
        write(
            """
            apiVersion: authorization.k8s.io/v1
            kind: SubjectAccessReview
            spec: {user: "%s", resourceAttributes: {verb: update, resource: pods}}
            """
                .formatted(Variant.VOLCANO_910.user()));
    return plane.kubectl("create", "-f=" + review, "-o=jsonpath={.status.allowed}").equals("true");
  }

  private void addNode(String name, String labels) {
    plane.apply(
        "apiVersion: v1\nkind: Node\nmetadata: {name: %s, labels: {kubernetes.io/os: linux, %s}}"
            .formatted(name, labels.replace("=", ": ")));
  }

  private Path write(String manifest) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "manifest", ".yaml"), manifest);
  }

  private static String all(Function<Variant, String> manifest) {
    return Stream.of(Variant.values()).map(manifest).collect(joining("\n---\n"));
  }

  private static JsonObject podOf(JsonObject daemonSet) {
    return new Manifest(daemonSet.toString()).pod();
  }

  private static String uid(JsonObject object) {
    return object.getAsJsonObject("metadata").get("uid").getAsString();
  }

  private static JsonObject parse(String json) {
    return JsonParser.parseString(json).getAsJsonObject();
  }
}

package io.npukit.e2e.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The packaged plugin with the arguments and the account of the release in a namespace. */
record InstalledPlugin(Rig rig, ControlPlane plane, Helm helm, String namespace) {
  private static final String ACCOUNT = "npukit-device-plugin";
  private static final String NODE =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: %1$s, labels: {name: %1$s}}
      status:
        addresses: [{type: InternalIP, address: 192.0.2.1}]
        capacity: {pods: 99}
        allocatable: {pods: 99}
      """;

  /** Creates the Node, and gives the rig what the kubelet would give the plugin's pod there. */
  static InstalledPlugin on(String node, Rig rig, ControlPlane plane, Helm helm, String namespace)
      throws IOException {
    plane.apply(NODE.formatted(node));
    Path folder = rig.root.resolve("var/run/secrets/kubernetes.io/serviceaccount");
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("token"), plane.serviceAccountToken(namespace, ACCOUNT));
    Files.writeString(folder.resolve("namespace"), namespace);
    Files.copy(plane.certificateAuthority(), folder.resolve("ca.crt"));
    rig.environment.put("NODE_NAME", node);
    rig.environment.put("HOSTNAME", ACCOUNT + "-abcde");
    rig.environment.put("KUBERNETES_SERVICE_HOST", plane.server().getHost());
    rig.environment.put("KUBERNETES_SERVICE_PORT", Integer.toString(plane.server().getPort()));
    return new InstalledPlugin(rig, plane, helm, namespace);
  }

  Manifest release() {
    return new Manifest(helm.installed(namespace));
  }

  PluginProcess start(String... more) throws IOException {
    List<String> arguments = new ArrayList<>(release().arguments());
    arguments.add("-metricsAddress=127.0.0.1:0");
    arguments.addAll(List.of(more));
    return rig.start(arguments.toArray(String[]::new));
  }

  /** Returns each right as, say, {@code list pods}. */
  Set<String> granted() {
    Manifest release = release();
    return Stream.of("ClusterRole", "Role")
        .flatMap(kind -> Manifest.children(release.object(kind), "rules").stream())
        .flatMap(
            rule ->
                Manifest.texts(rule, "resources").stream()
                    .flatMap(
                        resource ->
                            Manifest.texts(rule, "verbs").stream().map(it -> it + " " + resource)))
        .collect(toSet());
  }

  /** Returns the account's requests for objects as, say, {@code list pods 200}. */
  List<String> requests() throws IOException {
    String log = new String(Files.readAllBytes(plane.auditLog()), UTF_8);
    return log.substring(0, log.lastIndexOf('\n') + 1)
        .lines()
        .filter(
            line -> line.contains("\"system:serviceaccount:" + namespace + ":" + ACCOUNT + "\""))
        .map(line -> JsonParser.parseString(line).getAsJsonObject())
        .filter(event -> event.has("objectRef"))
        .map(InstalledPlugin::summary)
        .toList();
  }

  private static String summary(JsonObject event) {
    JsonObject object = event.getAsJsonObject("objectRef");
    return "%s %s%s %s"
        .formatted(
            event.get("verb").getAsString(),
            object.get("resource").getAsString(),
            object.has("subresource") ? "/" + object.get("subresource").getAsString() : "",
            event.getAsJsonObject("responseStatus").get("code"));
  }
}

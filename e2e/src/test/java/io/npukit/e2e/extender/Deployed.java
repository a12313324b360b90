package io.npukit.e2e.extender;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.e2e.Checkout;
import io.npukit.e2e.chart.Manifest;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ClusterPrograms;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The manifest's two containers as processes, with its arguments and configuration. The extender
 * has an account with only its own two roles. Only ports, paths and credentials are replaced.
 */
final class Deployed implements AutoCloseable {
  private static final Path MANIFEST = Checkout.ROOT.resolve("deploy/extender/scheduler.yaml");

  private final ControlPlane plane;
  private final Path folder;
  private final List<PluginProcess> processes = new ArrayList<>();
  private final List<JsonObject> objects = new Manifest(Files.readString(MANIFEST)).objects();
  private PluginProcess extender;

  Deployed(ControlPlane plane, Path folder) throws IOException {
    this.plane = plane;
    this.folder = folder;
  }

  void start() throws Exception {
    plane.kubectl("create", "--validate=strict", "--warnings-as-errors", "-f", MANIFEST.toString());
    List<String> command = new ArrayList<>();
    command.add(
        Checkout.ROOT.resolve("examples/extender/target/npu-extender/bin/npu-extender").toString());
    command.addAll(argumentsOf("extender"));
    command.addAll(
        List.of("-port=0", "-probeAddress=127.0.0.1:0", "-kubeConfig=" + kubeConfig("extender")));
    extender = launch(command);

    String config = object("ConfigMap").getAsJsonObject("data").get("config.yaml").getAsString();
    assertThat(argumentsOf("extender")).contains("-port=8888");
    Path file =
        Files.writeString(
            folder.resolve("config.yaml"),
            config.replace("127.0.0.1:8888", "127.0.0.1:" + portOf("scheduler"))
                + "clientConnection: {kubeconfig: '%s'}\n"
                    .formatted(kubeConfig("npukit-scheduler")));
    List<String> arguments = new ArrayList<>(argumentsOf("kube-scheduler"));
    arguments.add("--config=" + file);
    launchScheduler(arguments);
  }

  void launchScheduler(List<String> arguments) throws IOException {
    Path program = ClusterPrograms.fromEnvironment().find("kube-scheduler");
    launch(Stream.concat(Stream.of(program.toString()), arguments.stream()).toList());
  }

  void grantTheExtenderItsRoles() {
    String account = "--serviceaccount=kube-system:extender";
    plane.kubectl(
        "create", "clusterrolebinding", "extender", "--clusterrole=npukit-extender", account);
    plane.kubectl(
        "create",
        "rolebinding",
        "extender",
        "-n",
        "kube-system",
        "--role=npukit-extender",
        account);
  }

  int readiness() throws Exception {
    URI probe = URI.create("http://127.0.0.1:" + portOf("probes") + "/readyz");
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(probe).build(), HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  String output() {
    return processes.stream().map(PluginProcess::output).collect(Collectors.joining("\n\n"));
  }

  @Override
  public void close() {
    processes.forEach(PluginProcess::close);
  }

  private String portOf(String what) throws Exception {
    return extender.awaitLine("Serving the " + what, Rig.PATIENCE).replaceFirst(".* ", "");
  }

  private PluginProcess launch(List<String> command) throws IOException {
    PluginProcess process = PluginProcess.start(command, Map.of());
    processes.add(process);
    return process;
  }

  private JsonObject object(String kind) {
    return objects.stream()
        .filter(it -> it.get("kind").getAsString().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  private List<String> argumentsOf(String container) {
    JsonObject template = object("Deployment").getAsJsonObject("spec").getAsJsonObject("template");
    return template.getAsJsonObject("spec").getAsJsonArray("containers").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .filter(it -> it.get("name").getAsString().equals(container))
        .flatMap(it -> it.getAsJsonArray("args").asList().stream())
        .map(JsonElement::getAsString)
        .toList();
  }

  private Path kubeConfig(String account) throws IOException {
    return plane.writeKubeconfig(folder, plane.serviceAccountToken("kube-system", account));
  }
}

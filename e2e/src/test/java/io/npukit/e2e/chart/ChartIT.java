package io.npukit.e2e.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.npukit.e2e.Checkout;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Outcome;
import io.npukit.plugin.flags.Settings;
import io.npukit.testkit.cluster.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the real Helm makes of the chart, without a cluster. */
class ChartIT {
  private Helm helm;

  @BeforeEach
  void isolateHelm(@TempDir Path home) {
    helm = Helm.withoutCluster(home);
  }

  /** Has the plugin's own parser read the arguments, of which each must have an effect. */
  static Settings settingsOf(Manifest manifest) {
    Outcome outcome = CommandLine.parse(manifest.arguments(), List.of());
    assertThat(outcome).isInstanceOf(Outcome.Run.class);
    Outcome.Run run = (Outcome.Run) outcome;
    assertThat(run.notes()).isEmpty();
    return run.settings();
  }

  @ParameterizedTest
  @EnumSource
  void itPassesLintAndThePluginListensAndLogsWhereThePodExpects(Setup setup) {
    helm.withValues(setup.values, "lint", "--strict", Helm.CHART.toString()).outputOrThrow();
    Manifest manifest = helm.render(setup.values);

    Settings settings = settingsOf(manifest);

    int port =
        Manifest.children(manifest.container(), "ports").get(0).get("containerPort").getAsInt();
    assertThat(settings.healthzPort().orElseGet(() -> settings.metricsAddress().get().getPort()))
        .isEqualTo(port);
    assertThat(manifest.container().has("readinessProbe"))
        .isEqualTo(settings.metricsAddress().isPresent());
    assertThat(Manifest.children(manifest.container(), "volumeMounts"))
        .filteredOn(mount -> !mount.has("readOnly"))
        .map(mount -> Path.of(mount.get("mountPath").getAsString()))
        .contains(settings.log().file().getParent(), settings.stateDir().getParent());
  }

  @Test
  void byDefaultItMountsOnlyWhatEveryNodeHas() {
    assertThat(helm.render("{}").hostMounts())
        .containsExactly(
            "/var/lib/kubelet/device-plugins Directory at /var/lib/kubelet/device-plugins rw",
            "/var/lib/kubelet/pod-resources Directory at /var/lib/kubelet/pod-resources ro",
            "/dev Directory at /dev rw",
            "/usr/local Directory at /usr/local ro");
  }

  @ParameterizedTest
  @CsvSource({
    "CDI, /var/run/cdi DirectoryOrCreate at /var/run/cdi rw",
    "DYNAMIC_VNPUS, /etc/vnpu.cfg File at /etc/vnpu.cfg rw",
    "SEALED, /etc/mindx-dl/device-plugin DirectoryOrCreate at /etc/mindx-dl/device-plugin ro",
    "BARE, /opt/Ascend/driver DirectoryOrCreate at /usr/local/Ascend/driver ro",
    "BARE, /data/kubelet/pod-resources Directory at /var/lib/kubelet/pod-resources ro"
  })
  void aValueBringsItsMount(Setup setup, String mount) {
    assertThat(helm.render(setup.values).hostMounts()).contains(mount);
  }

  @ParameterizedTest
  @EnumSource(names = {"SEALED", "BARE"})
  void aPodThatNeedsNoTokenGetsNoneAndNoRights(Setup setup) {
    Manifest manifest = helm.render(setup.values);

    assertThat(manifest.kinds()).containsExactly("DaemonSet");
    assertThat(manifest.pod().get("automountServiceAccountToken").getAsBoolean()).isFalse();
    assertThat(manifest.text().contains("NODE_NAME")).isEqualTo(setup == Setup.SEALED);
  }

  @Test
  void theMemoryLimitHoldsTheLaunchersWholeHeapAndAsMuchAgain() throws IOException {
    String launcher = Files.readString(Checkout.DISTRIBUTION.resolve("bin/device-plugin"));
    int heap = Integer.parseInt(launcher.replaceFirst("(?s).*-Xmx(\\d+)m.*", "$1"));

    var limits =
        helm.render("{}").container().getAsJsonObject("resources").getAsJsonObject("limits");

    assertThat(limits.keySet()).containsExactly("memory");
    assertThat(Integer.parseInt(limits.get("memory").getAsString().replace("Mi", "")))
        .isGreaterThanOrEqualTo(2 * heap);
  }

  @Test
  void draIsRefusedOnAClusterThatLacksIt() {
    CommandResult result =
        helm.withValues(
            "devicePlugin: {dra: true}",
            "template",
            Helm.CHART.toString(),
            "--kube-version=1.33.0");

    assertThat(result.status()).isOne();
    assertThat(result.output()).contains("needs the API resource.k8s.io/v1");
  }

  @Test
  void anArgumentReachesTheLauncherAsText() {
    String odd = "-kubeConfig=/a b/`c`;'d' \"e\" #f: {{ .g }}\n名/$(HOME)";

    Manifest manifest =
        helm.render(new Gson().toJson(Map.of("devicePlugin", Map.of("extraArgs", List.of(odd)))));

    assertThat(Manifest.texts(manifest.container(), "command"))
        .containsExactly("/opt/npukit/bin/device-plugin");
    // The kubelet halves the dollar signs.
    assertThat(manifest.arguments()).endsWith(odd.replace("$", "$$"));
  }

  @Test
  void theServiceMonitorHasTheUsersLabelsAndFindsThePodsThroughItsService() {
    Manifest manifest = helm.render(Setup.TAILORED.values);
    var monitor = manifest.object("ServiceMonitor");
    var service = manifest.object("Service");
    var pods = manifest.object("DaemonSet").getAsJsonObject("spec").getAsJsonObject("selector");

    assertThat(monitor.getAsJsonObject("metadata").getAsJsonObject("labels").get("release"))
        .hasToString("\"monitoring\"");
    assertThat(service.getAsJsonObject("metadata").getAsJsonObject("labels").asMap())
        .containsAllEntriesOf(
            monitor
                .getAsJsonObject("spec")
                .getAsJsonObject("selector")
                .getAsJsonObject("matchLabels")
                .asMap());
    assertThat(service.getAsJsonObject("spec").get("selector")).isEqualTo(pods.get("matchLabels"));
    assertThat(helm.render("{}").kinds()).doesNotContain("Service", "ServiceMonitor");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          volcano: true | volcano
          devicePlugin: {volcanoType: true} | volcanoType
          devicePlugin: {volcano: "false"} | volcano
          devicePlugin: {deviceInjection: CDI} | deviceInjection
          devicePlugin: {extraArgs: -hotReset=2} | extraArgs
          devicePlugin: {hostPaths: {driver: Ascend}} | driver
          devicePlugin: {maxUnavailable: 0} | maxUnavailable
          devicePlugin: {nodeSelector: {npu: true}} | npu
          image: {tag: 1.10} | tag
          image: {repository: "npukit:1"} | repository
          devicePlugin: {volcano: true, publish: false} | Set devicePlugin.publish=true
          devicePlugin: {sealedKubeConfig: true, publish: false} | Set devicePlugin.publish=true
          devicePlugin: {dynamicVnpus: true} | Set devicePlugin.volcano=true
          devicePlugin: {dra: true, volcano: true} | Turn one off
          devicePlugin: {dra: true, deviceInjection: nodes} | Set devicePlugin.deviceInjection=auto
          devicePlugin: {keepDraAccess: true, publish: false} | keepDraAccess=false
          devicePlugin: {dynamicVnpus: true, volcano: true} | devicePlugin.nodeSelector
          devicePlugin: {deviceInjection: cdi, hostPaths: {driver: /opt/driver}} | Choose nodes
          devicePlugin: {metrics: {enabled: false, serviceMonitor: {enabled: true}}} | to scrape
          devicePlugin: {podLabels: {app.kubernetes.io/name: mine}} | Remove it
          devicePlugin: {extraArgs: [--volcanoType]} | Set devicePlugin.volcano instead
          devicePlugin: {extraArgs: [-logLevel=1 -numaHints]} | one -flag=value to an entry
          """)
  void aBadValueIsRefusedByName(String values, String message) {
    CommandResult result = helm.template(values);

    assertThat(result.status()).isOne();
    assertThat(result.output()).startsWith("Error: ").contains(message);
  }
}

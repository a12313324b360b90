package io.npukit.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.e2e.chart.Helm;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.workloads.Resource;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A cluster that does not serve resource.k8s.io/v1, as before Kubernetes 1.34. */
class NoDraIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.apiServerAlone();

  private static final String PLUGIN = Deployed.daemonSet("npukit-plugin-a");

  @Test
  void theChartRefusesDraAndAPoolKeepsItsPluginUntilTheApiComes(@TempDir Path home) {
    rig.plane().startApiServerWithout("resource.k8s.io/v1");
    assertThatThrownBy(
            () -> Helm.on(rig.plane(), home).install("other", "devicePlugin: {dra: true}"))
        .hasMessageContaining("devicePlugin.dra needs the API resource.k8s.io/v1");
    rig.operator().start();
    rig.applyPool("a", "devices: {owner: Plugin}");
    rig.awaitValue("the plugin", () -> rig.api().find(PLUGIN));

    rig.patchPool("a", "devices: {owner: DRA}");

    Condition lack = rig.awaitCondition(Kind.POOL, "a", "DraAvailable", false);
    assertThat(lack.reason()).isEqualTo("NoDraApi");
    assertThat(lack.message()).contains("1.34");
    rig.awaitCondition(Kind.POOL, "a", "Ready", false);
    assertThat(rig.api().get(PLUGIN).toString()).doesNotContain("-dra=true");

    // The leader would not outlast a slow restart of the server.
    rig.operator().stop();
    rig.plane().startApiServer();
    rig.operator().start();
    rig.awaitCondition(Kind.POOL, "a", "DraAvailable", true);
    assertThat(rig.api().get(PLUGIN).toString()).contains("-dra=true");
    assertThat(rig.api().list(Resource.DEVICE_CLASSES.in("")))
        .map(Api::nameOf)
        .containsExactly(Names.CHIP_CLASS, Names.VNPU_CLASS);
  }
}

package io.npukit.plugin.flags;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.flags.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PluginFlagsTest {
  @Test
  void theNamesAndDefaultsAreAContract() {
    String expected =
        """
        version=false mode= fdFlag=false useAscendDocker=true volcanoType=false
        presetVirtualDevice=true listWatchPeriod=5 autoStowing=true logLevel=0
        logFile=/var/log/mindx-dl/devicePlugin/devicePlugin.log
        edgeLogFile=/var/alog/AtlasEdge_log/devicePlugin.log maxAge=7 maxBackups=30
        use310PMixedInsert=false shareDevCount=1 hotReset=-1 linkdownTimeout=30
        thirdPartyScanDelay=300 deviceResetTimeout=60 dealWatchHandler=false checkCachedPods=true
        enableSlowNode=false softShareDevConfigDir= useSingleDieMode=false getPodFromKubelet=false
        enable-healthz=false healthz-address=11251 tls-cert-file= tls-private-key-file=
        hostRoot=/ stateDir=/var/lib/kubelet/device-plugins/npukit simulate= deviceInjection=auto
        placement=compact illegalPlacement=warn numaHints=false excludeDevices= metricsAddress=
        metricsHccn=true kubeConfig= driverRoot= observeOnly=false dra=false trustOwner= serverId=nodeIP
        """;

    assertThat(PluginFlags.all())
        .map(flag -> flag.name() + "=" + flag.defaultValue())
        .containsExactlyInAnyOrder(expected.split("\\s+"));
  }

  @Test
  void theManualHasOneRowForEachFlagWithItsDefaultRangeAndAliases() throws IOException {
    List<String> rows =
        Files.readAllLines(Path.of("../docs/flags.md")).stream()
            .filter(line -> line.startsWith("| `-"))
            .toList();

    assertThat(rows).hasSameSizeAs(PluginFlags.all());
    for (Flag flag : PluginFlags.all()) {
      String shown = flag.defaultValue().isEmpty() ? "empty" : "`" + flag.defaultValue() + "`";
      String start = "| `-" + flag.name() + "` | " + shown + " |";
      List<String> matching = rows.stream().filter(row -> row.startsWith(start)).toList();
      assertThat(matching).as(start).hasSize(1);
      if (flag.min() < flag.max()) {
        assertThat(matching.get(0)).contains(flag.range());
      }
      flag.aliases().forEach(alias -> assertThat(matching.get(0)).contains("`-" + alias + "`"));
    }
  }
}

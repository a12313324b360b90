package io.npukit.plugin.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.GoFlagParser;
import io.npukit.plugin.http.Throttle;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExporterSettingsTest {
  @Test
  void theDefaultsAreTheVendors() {
    ExporterSettings settings = good("-ip=0.0.0.0 -hostRoot=/host");

    assertThat(settings.address().getPort()).isEqualTo(8082);
    assertThat(settings.healthzPort()).isEmpty();
    assertThat(settings.limits())
        .isEqualTo(
            new ExporterSettings.Limits(
                5, 5, 20, new Throttle.Rate(20, Duration.ofSeconds(1)), 102_400));
    assertThat(settings.metrics().interval()).isEmpty();
    assertThat(settings.metrics().pcieWindow()).hasMillis(200);
    assertThat(settings.metrics().hccsWindow()).hasMillis(200);
    assertThat(settings.stateDir())
        .isEqualTo(Path.of("/host/var/lib/kubelet/device-plugins/npukit"));
  }

  @Test
  void eachFlagReachesItsSetting() {
    ExporterSettings settings =
        good(
            "--ip=::1 --port 9000 -updateTime=7 -profilingTime=30 -hccsBWProfilingTime=40"
                + " -concurrency=2 -limitIPConn=3 -limitTotalConn=4 -limitIPReq=5/6 -cacheSize=8"
                + " -enable-healthz -healthz-address=11256 -containerMode=isula -endpoint=/x");

    assertThat(settings.address().getHostString()).isEqualTo("::1");
    assertThat(settings.address().getPort()).isEqualTo(9000);
    assertThat(settings.healthzPort()).contains(11_256);
    assertThat(settings.limits())
        .isEqualTo(
            new ExporterSettings.Limits(2, 3, 4, new Throttle.Rate(5, Duration.ofSeconds(6)), 8));
    assertThat(settings.metrics().interval()).isEqualTo(Optional.of(Duration.ofSeconds(7)));
    assertThat(settings.metrics().pcieWindow()).hasMillis(30);
    assertThat(settings.metrics().hccsWindow()).hasMillis(40);
  }

  @ParameterizedTest
  @CsvSource({
    "-port=8082, -ip=0.0.0.0",
    "-ip=node1, no IP address",
    "-ip=300.1.1.1, no IP address",
    "-ip=1:2, no IP address",
    "-ip=::1 -port=80, 1025",
    "-ip=::1 -updateTime=61, 60",
    "-ip=::1 -updateTime=-1, 60",
    "-ip=::1 -profilingTime=0, 2000",
    "-ip=::1 -limitIPReq=0/1, requests/seconds",
    "-ip=::1 -enable-healthz -healthz-address=8082, is -port too",
    "-ip=::1 -platform=Telegraf, Telegraf input",
    "-ip=::1 -containerMode=crio, containerd"
  })
  void aBadValueIsRefusedWithItsRemedy(String line, String hint) {
    FlagValues values = parse(line);

    ExporterSettings.read(values, List.of());

    assertThat(values.problems()).singleElement().asString().contains(hint);
  }

  private static ExporterSettings good(String line) {
    FlagValues values = parse(line);
    ExporterSettings settings = ExporterSettings.read(values, List.of());
    assertThat(values.problems()).isEmpty();
    return settings;
  }

  private static FlagValues parse(String line) {
    return new FlagValues(GoFlagParser.parse(ExporterFlags.all(), List.of(line.split(" "))));
  }
}

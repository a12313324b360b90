package io.npukit.e2e.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ClusterPrograms;
import io.npukit.testkit.metrics.Scrape;
import io.npukit.testkit.plugin.PluginProcess;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PromtoolIT {
  private static final Path RULE_TESTS = Prometheus.RULES.resolveSibling("npukit-rules.test.yaml");

  @RegisterExtension final Rig rig = new Rig();
  private final String promtool = ClusterPrograms.fromEnvironment().find("promtool").toString();

  @Test
  void theRulesAreValidAndPassTheirTests() throws Exception {
    assertSucceeds(promtool, "check", "rules", "--lint-fatal", Prometheus.RULES.toString());
    assertSucceeds(promtool, "test", "rules", RULE_TESTS.toString());
  }

  @Test
  void everyAlertHasATest() throws Exception {
    assertThat(named("alertname", RULE_TESTS))
        .isNotEmpty()
        .hasSameElementsAs(named("alert", Prometheus.RULES));
  }

  @Test
  void ourOwnMetricsFollowPrometheussConventions() throws Exception {
    Pages pages = new Pages(Rig.portOf(rig.serve910()));
    rig.library.raise(1, Rig.SEPARATE);
    pages.eventually(page -> assertThat(page.find("npukit_chip_unavailable")).hasSize(1));
    Stream<String> lines =
        new String(Scrape.fetch(pages.port(), false), StandardCharsets.UTF_8).lines();
    Path own =
        Files.write(
            rig.root.resolve("own"),
            lines.filter(it -> it.matches("(# \\w+ )?npukit_.*")).toList());

    assertSucceeds("sh", "-c", "exec \"$0\" check metrics < \"$1\"", promtool, own.toString());
  }

  private static List<String> named(String key, Path file) throws Exception {
    return Pattern.compile("\\b" + key + ": (\\w+)")
        .matcher(Files.readString(file))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private static void assertSucceeds(String... command) throws Exception {
    try (PluginProcess process = PluginProcess.start(List.of(command), Map.of())) {
      assertThat(process.awaitExit(Rig.PATIENCE)).as(process.output()).isZero();
    }
  }
}

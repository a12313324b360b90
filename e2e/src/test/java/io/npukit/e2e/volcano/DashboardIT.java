package io.npukit.e2e.volcano;

import static io.npukit.e2e.metrics.Pages.holders;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.metrics.Pages;
import io.npukit.e2e.metrics.Prometheus;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.dcmi.SimulatedHccnTool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes a training node in Volcano mode and a node of split 310P cards. */
class DashboardIT {
  private static final Pattern VARIABLE = Pattern.compile("label_values\\((.+), (\\w+)\\)");

  @RegisterExtension final VolcanoNode training = new VolcanoNode();
  @RegisterExtension final Rig inference = new Rig();

  @Test
  void everyQueryHasDataAndAPodIsShownOnItsTrueChip(@TempDir Path folder) throws Exception {
    inference.node("300I-Duo-8").library.createVnpu(0, 100, "vir02");
    int inferencePort = Rig.portOf(inference.start());
    SimulatedHccnTool.install(training.machine("A2-8", UnaryOperator.identity()).rig.root);
    training.serve();
    Pages pages = new Pages(Rig.portOf(training.plugin));

    try (Prometheus prometheus = new Prometheus(folder, pages.port(), inferencePort)) {
      // The latency is a rate, which needs a sample from before the first allocation.
      await(prometheus, "count(npukit_allocation_duration_seconds_count) == 2");
      inference.kubelet.awaitAllocatable("huawei.com/Ascend310P-2c", 1);
      inference.kubelet.admit("server", "huawei.com/Ascend310P-2c", 1);
      training.kubelet().ignorePreferences("Ascend910-1");
      assertThat(training.bind("job", 6).run().deviceIds()).isEqualTo(Rig.ids(1));
      training.driver().raise(3, Rig.SEPARATE);

      pages.eventually(
          page -> assertThat(holders(page)).containsExactly("6 " + training.name() + "/job/main"));
      await(prometheus, "ALERTS{alertname='NpuChipFaulty', id='3'}");
      await(prometheus, "count(count by (instance) (npu_chip_info_name)) == 2");
      JsonObject dashboard =
          JsonParser.parseString(
                  Files.readString(Prometheus.DEPLOY.resolve("grafana/npukit-dashboard.json")))
              .getAsJsonObject();
      Map<String, String> variables = variablesOf(dashboard, prometheus);
      assertThat(variables).containsEntry("id", "(0|1|2|3|4|5|6|7)").containsKey("instance");
      List<String> queries = queriesOf(dashboard).toList();
      assertThat(queries).hasSizeGreaterThan(30);
      for (String query : queries) {
        await(prometheus, filled(query, variables));
      }
    }
  }

  private static void await(Prometheus prometheus, String query) {
    Waits.atMost(PATIENCE.plus(Duration.ofSeconds(30)))
        .alias(query)
        .until(() -> !prometheus.values(query).isEmpty());
  }

  /** Selects all values of each variable, in Grafana's form. */
  private static Map<String, String> variablesOf(JsonObject dashboard, Prometheus prometheus)
      throws Exception {
    Map<String, String> variables = new TreeMap<>();
    for (JsonObject variable : objects(dashboard.getAsJsonObject("templating"), "list")) {
      Matcher query = VARIABLE.matcher(variable.get("query").getAsString());
      if (query.matches()) {
        List<String> values =
            prometheus.labelValues(filled(query.group(1), variables), query.group(2));
        variables.put(variable.get("name").getAsString(), "(" + String.join("|", values) + ")");
      }
    }
    return variables;
  }

  private static String filled(String query, Map<String, String> variables) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(query)
        .replaceAll(name -> variables.get(name.group(1)));
  }

  private static Stream<String> queriesOf(JsonObject panel) {
    return Stream.concat(
        objects(panel, "targets").stream().map(target -> target.get("expr").getAsString()),
        objects(panel, "panels").stream().flatMap(DashboardIT::queriesOf));
  }

  private static List<JsonObject> objects(JsonObject parent, String key) {
    return parent.has(key)
        ? parent.getAsJsonArray(key).asList().stream().map(JsonElement::getAsJsonObject).toList()
        : List.of();
  }
}

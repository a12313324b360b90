package io.npukit.examples;

import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NodeReport;
import io.npukit.volcano.NodeReport.FreeChips;
import io.npukit.volcano.PodAnnotations;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A scheduler's step from what a node has published to the annotations that bind a pod. */
public final class ClaimChips {
  /** The value of {@code DeviceInfoCfg} in a node's ConfigMap. */
  private static final String PUBLISHED =
      """
      {"DeviceInfo": {"UpdateTime": 1676500000, "DeviceList": {
         "huawei.com/Ascend910": "Ascend910-4,Ascend910-5,Ascend910-6",
         "huawei.com/Ascend910-NetworkUnhealthy": "",
         "huawei.com/Ascend910-Unhealthy": "Ascend910-7"}},
       "CheckCode": "fd31af401826ef718a3087f209bf3f50a78f01ff73704fb3943c3d5c53bd3edc"}
      """;

  private ClaimChips() {}

  /** Claims two chips on a node that still lists a chip of another pod as free. */
  public static void main(String[] args) throws FormatException {
    Map<String, String> labels = Map.of("accelerator-type", "module");
    Map<String, String> annotations = Map.of();
    List<Map<String, String>> livePods = List.of(Map.of("huawei.com/Ascend910", "Ascend910-4"));
    long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());

    NodeReport report = NodeReport.read("a", labels, annotations, DeviceInfo.parse(PUBLISHED));
    Node node = report.toNode(FreeChips.PUBLISHED, livePods);
    if (Policy.compact().place(node, Request.of(2)) instanceof Placement.Placed placed) {
      Map<String, String> claim = PodAnnotations.claim(report.type(), placed.chips(), nanos);
      new TreeMap<>(claim).forEach((key, value) -> System.out.println(key + ": " + value));
    }
  }
}

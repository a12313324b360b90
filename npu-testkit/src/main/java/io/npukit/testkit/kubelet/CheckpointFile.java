package io.npukit.testkit.kubelet;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes {@code kubelet_internal_checkpoint}. The checksum is 0: only Go can compute it. */
final class CheckpointFile {
  private final Gson gson = new GsonBuilder().serializeNulls().disableHtmlEscaping().create();
  private final Path file;
  private final CheckpointForm form;

  CheckpointFile(Path file, CheckpointForm form) {
    this.file = file;
    this.form = form;
  }

  void write(List<Pod> pods, Map<String, List<String>> healthyByResource) {
    if (form == CheckpointForm.ABSENT) {
      return;
    }
    List<Map<String, Object>> entries = new ArrayList<>();
    pods.forEach(pod -> pod.holdings().forEach(holding -> entries.add(entry(pod, holding))));
    Map<String, @Nullable Object> data = new LinkedHashMap<>();
    data.put("PodDeviceEntries", entries.isEmpty() ? null : entries);
    data.put("RegisteredDevices", healthyByResource);
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("Data", data);
    document.put("Checksum", 0);
    try {
      Path draft = file.resolveSibling(".checkpoint");
      Files.writeString(draft, gson.toJson(document));
      Files.move(draft, file, ATOMIC_MOVE);
    } catch (NoSuchFileException folderRemoved) {
      // A kubelet goes on without its checkpoint too.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Map<String, Object> entry(Pod pod, Pod.Holding holding) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("PodUID", pod.id().uid());
    entry.put("ContainerName", holding.container().name());
    entry.put("ResourceName", holding.container().resourceName());
    entry.put(
        "DeviceIDs",
        form == CheckpointForm.PLAIN_ARRAY ? holding.deviceIds() : byNumaNode(holding));
    entry.put(
        "AllocResp", Base64.getEncoder().encodeToString(holding.granted().response().bytes()));
    return entry;
  }

  private static Map<Long, List<String>> byNumaNode(Pod.Holding holding) {
    Map<Long, List<String>> ids = new TreeMap<>();
    for (String id : holding.deviceIds()) {
      List<Long> nodes = holding.numaNodes().getOrDefault(id, List.of());
      for (long node : nodes.isEmpty() ? List.of(-1L) : nodes) {
        ids.computeIfAbsent(node, unused -> new ArrayList<>()).add(id);
      }
    }
    return ids;
  }
}

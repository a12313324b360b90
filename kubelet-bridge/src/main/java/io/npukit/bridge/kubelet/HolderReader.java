package io.npukit.bridge.kubelet;

import io.npukit.kubelet.KubeletCheckpoint;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.PodResourcesClient;
import io.npukit.node.HolderSource;
import io.npukit.node.LiveNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the node which chips the kubelet has given to pods. A source that cannot be read tells it
 * nothing, so the last good answer stands.
 */
final class HolderReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HolderReader.class);

  private final LiveNode node;
  private final DeviceNames names;
  private final KubeletPaths paths;
  private final PodResourcesClient podResources;
  private final Set<HolderSource> failing = ConcurrentHashMap.newKeySet();

  private interface Source {
    List<String> heldDeviceIds() throws IOException;
  }

  HolderReader(LiveNode node, DeviceNames names, KubeletPaths paths) {
    this.node = node;
    this.names = names;
    this.paths = paths;
    this.podResources = new PodResourcesClient(paths);
  }

  void readCheckpoint() {
    if (!Files.isRegularFile(paths.checkpoint())) {
      return;
    }
    read(
        HolderSource.CHECKPOINT,
        "checkpoint",
        () ->
            KubeletCheckpoint.read(paths.checkpoint()).stream()
                .filter(entry -> entry.resourceName().equals(names.resource()))
                .flatMap(entry -> entry.deviceIds().stream())
                .toList());
  }

  void readPodResources() {
    read(
        HolderSource.POD_RESOURCES,
        "pod resources",
        () ->
            podResources.list().stream()
                .filter(container -> container.resourceName().equals(names.resource()))
                .flatMap(container -> container.deviceIds().stream())
                .toList());
  }

  private void read(HolderSource kind, String name, Source source) {
    try {
      node.recordHeld(kind, names.parseAll(source.heldDeviceIds()));
      if (failing.remove(kind)) {
        LOG.info("The kubelet's {} can be read again.", name);
      }
    } catch (IOException e) {
      if (failing.add(kind)) {
        LOG.info(
            "Cannot read the kubelet's {}, so the other sources tell which chips are in use: {}",
            name,
            e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    podResources.close();
  }
}

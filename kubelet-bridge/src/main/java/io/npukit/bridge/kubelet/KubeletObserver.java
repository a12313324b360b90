package io.npukit.bridge.kubelet;

import io.npukit.kubelet.KubeletPaths;
import io.npukit.node.LiveNode;
import io.npukit.node.Product;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Feeds the kubelet's records to a node that another plugin serves. It only reads. Thread-safe. */
public final class KubeletObserver implements AutoCloseable {
  private final LiveNode node;
  private final KubeletPaths paths;
  private @Nullable HolderReader holders;
  private boolean closed;

  private KubeletObserver(LiveNode node, KubeletPaths paths) {
    this.node = node;
    this.paths = paths;
  }

  /** Starts reading in the background once the product is known, and returns at once. */
  public static KubeletObserver start(LiveNode node, Path hostRoot) {
    KubeletObserver observer = new KubeletObserver(node, KubeletPaths.under(hostRoot));
    node.watch("kubelet-observer", observer::begin);
    return observer;
  }

  private synchronized void begin() {
    Optional<Product> product = node.snapshot().product();
    if (holders == null && !closed && product.isPresent()) {
      holders = new HolderReader(node, new DeviceNames(product.get().deviceType()), paths);
      holders.readCheckpoint();
      holders.start();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (holders != null) {
      holders.close();
    }
  }
}

package io.npukit.bridge.kubelet;

import io.npukit.kubelet.KubeletPaths;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.Product;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Feeds the kubelet's records to a node that another plugin, or DRA, serves. It only reads.
 * Thread-safe.
 */
public final class KubeletObserver implements AutoCloseable {
  private final LiveNode node;
  private final KubeletPaths paths;
  private final Map<String, PublicNames> renamed;
  private volatile @Nullable HolderReader holders;
  private boolean closed;

  private KubeletObserver(LiveNode node, BridgeSettings settings) {
    this.node = node;
    this.paths = KubeletPaths.under(settings.hostRoot());
    this.renamed = settings.renamed();
  }

  /** Starts reading in the background once the product is known, and returns at once. */
  public static KubeletObserver start(LiveNode node, BridgeSettings settings) {
    KubeletObserver observer = new KubeletObserver(node, settings);
    node.watch("kubelet-observer", observer::begin);
    return observer;
  }

  /**
   * Reads all records now, if the product is known. It waits up to three seconds for the kubelet.
   */
  public void look() {
    begin();
    Optional.ofNullable(holders).ifPresent(HolderReader::look);
  }

  /** Reads them in the background, once the kubelet has had time to record an answer. */
  public void lookSoon() {
    Optional.ofNullable(holders).ifPresent(HolderReader::lookSoon);
  }

  /**
   * Returns once the kubelet's files have been read for the first time, if the product is known.
   */
  public synchronized void begin() {
    Optional<Product> product = node.snapshot().product();
    if (holders == null && !closed && product.isPresent()) {
      Catalogue catalogue = new Catalogue(product.get().deviceType(), false, renamed);
      HolderReader reader =
          new HolderReader(
              node, catalogue, paths, () -> {}, node.settings().has(NodeSettings.Option.DRA));
      reader.readCheckpoint();
      reader.start();
      holders = reader;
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

package io.npukit.plugin;

import io.npukit.bridge.dra.DraRetirement;
import io.npukit.bridge.kubelet.ClaimReader;
import io.npukit.bridge.volcano.PublishSettings;
import io.npukit.kube.KubeClient;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.plugin.flags.Settings;
import io.npukit.plugin.process.Parts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after what a time with {@code -dra} has left, in a process that serves no new claims. On
 * other nodes it loads none of DRA's code. Thread-safe.
 */
final class DraRemains implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DraRemains.class);

  private final Settings settings;
  private final LiveNode node;
  private volatile @Nullable DraRetirement retirement;
  private @Nullable KubeClient client;
  private String nodeName = "";
  private boolean closed;

  private DraRemains(Settings settings, LiveNode node) {
    this.settings = settings;
    this.node = node;
  }

  /** Tells later processes that there may be ResourceSlices, before there are any. */
  static void leaveMark(Settings settings) throws IOException {
    Path mark = mark(settings);
    try {
      if (!Files.isRegularFile(mark)) {
        Files.createFile(mark);
      }
    } catch (IOException e) {
      throw new IOException(
          "Cannot write " + mark + " (" + e + "). Make room on that disk, or fix its rights.", e);
    }
  }

  /** Call it before any chip is offered: on a node that had DRA, it first asks for the claims. */
  static DraRemains follow(Settings settings, LiveNode node) {
    DraRemains remains = new DraRemains(settings, node);
    if (Files.isRegularFile(mark(settings))) {
      ClaimReader.readOnce(node, settings.hostRoot());
      remains.begin();
    }
    remains.beginIfClaimed();
    node.watch("claims", remains::beginIfClaimed);
    return remains;
  }

  /** Lets the pods of claims end while the daemon waits for another plugin to leave. */
  static void besideRival(Settings settings, Map<String, String> environment, Parts parts)
      throws IOException {
    if (Files.isRegularFile(mark(settings))) {
      NodeSettings stateAlone =
          Wiring.node(settings, environment).with(NodeSettings.Option.WITHOUT_DRIVER, true);
      LiveNode node =
          parts.own(
              LiveNode.start(
                  stateAlone,
                  () -> {
                    throw new IllegalStateException("This node opens no driver");
                  }));
      DraRemains remains = parts.own(follow(settings, node));
      ApiAccess.prepare(settings, environment).map(parts::own).ifPresent(remains::connect);
    }
  }

  /** Uses the API server for this alone. */
  void connect(ApiAccess api) {
    api.start(
        HeadStart.NONE,
        (opened, publishing) -> {
          connect(opened, publishing);
          return this;
        });
  }

  synchronized void connect(KubeClient api, PublishSettings publishing) {
    client = api;
    nodeName = publishing.reporter().nodeName();
    if (retirement != null) {
      retirement.connect(api, nodeName);
    }
  }

  void registerAgain() {
    DraRetirement now = retirement;
    if (now != null) {
      now.registerAgain();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (retirement != null) {
      retirement.close();
    }
  }

  private void beginIfClaimed() {
    if (!node.claims().all().isEmpty()) {
      begin();
    }
  }

  private synchronized void begin() {
    if (retirement == null && !closed) {
      DraRetirement started = DraRetirement.start(node, settings.hostRoot(), this::end);
      retirement = started;
      if (client != null) {
        started.connect(client, nodeName);
      }
    }
  }

  private synchronized void end() {
    retirement = null;
    try {
      Files.deleteIfExists(mark(settings));
    } catch (IOException e) {
      LOG.info(
          "Cannot delete {}, so the next start looks for ResourceSlices again: {}",
          mark(settings),
          e.toString());
    }
    beginIfClaimed();
  }

  private static Path mark(Settings settings) {
    return settings.stateDir().resolve("dra");
  }
}

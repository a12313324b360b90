package io.npukit.bridge.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.kubelet.DraCheckpoint;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.PodDevices;
import io.npukit.kubelet.PodResourcesClient;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeClaims;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the node of the ResourceClaims in the kubelet's records, in every mode. Until there is one,
 * it loads none of the code that reads them.
 */
public final class ClaimReader {
  private static final Logger LOG = LoggerFactory.getLogger(ClaimReader.class);
  private static final int LARGEST_CHECKPOINT = 16 << 20;

  /** This is the process's first use of gRPC, which is slow under a CPU limit. */
  private static final Duration FIRST_DEADLINE = Duration.ofSeconds(15);

  private final NodeClaims claims;
  private final Path checkpoint;

  ClaimReader(LiveNode node, KubeletPaths paths) {
    this.claims = node.claims();
    this.checkpoint = paths.draCheckpoint();
  }

  /**
   * Reads the first record that can be read, and returns whether there was one. It needs no driver.
   */
  public static boolean readOnce(LiveNode node, Path hostRoot) {
    KubeletPaths paths = KubeletPaths.under(hostRoot);
    ClaimReader reader = new ClaimReader(node, paths);
    try {
      if (reader.readCheckpoint()) {
        return true;
      }
    } catch (IOException e) {
      LOG.info("Cannot read the kubelet's DRA checkpoint: {}", e.getMessage());
    }
    try (PodResourcesClient client = new PodResourcesClient(paths, FIRST_DEADLINE)) {
      reader.record(client.listPods());
      return true;
    } catch (IOException e) {
      LOG.info("Cannot ask the kubelet for its claims yet: {}", e.getMessage());
      return false;
    }
  }

  /** Returns whether the file is there. */
  boolean readCheckpoint() throws IOException {
    if (!Files.isRegularFile(checkpoint)) {
      return false;
    }
    if (mayNameOurDriver()) {
      claims.recordCheckpoint(
          DraCheckpoint.read(checkpoint, ClaimNames.DRIVER).stream()
              .map(ClaimRecords::claim)
              .toList());
    } else if (!claims.all().isEmpty()) {
      claims.recordCheckpoint(List.of());
    }
    return true;
  }

  void record(List<PodDevices> pods) {
    if (!claims.all().isEmpty() || pods.stream().anyMatch(pod -> !pod.claimDevices().isEmpty())) {
      claims.recordListing(ClaimRecords.listed(pods));
    }
  }

  /** One that is too large to search is left to the reader, which refuses it. */
  private boolean mayNameOurDriver() throws IOException {
    try (InputStream bytes = Files.newInputStream(checkpoint)) {
      return Files.size(checkpoint) > LARGEST_CHECKPOINT
          || new String(bytes.readNBytes(LARGEST_CHECKPOINT), UTF_8).contains(ClaimNames.DRIVER);
    }
  }
}

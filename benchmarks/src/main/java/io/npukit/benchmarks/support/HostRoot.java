package io.npukit.benchmarks.support;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedMachine;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The folder that a measured plugin takes for the host's root. */
public record HostRoot(Path path, boolean temporary) implements AutoCloseable {
  private static final String CHECKPOINT =
      "var/lib/kubelet/device-plugins/kubelet_internal_checkpoint";
  private static final List<String> SOCKETS =
      List.of(
          "var/lib/kubelet/device-plugins/kubelet.sock",
          "var/lib/kubelet/pod-resources/kubelet.sock");

  public static HostRoot createTemporary() throws IOException {
    // The name is short because a socket's path holds only 107 bytes.
    return new HostRoot(Files.createTempDirectory("npukit"), true);
  }

  /**
   * Takes a folder that the user named. The stand-in kubelet replaces sockets and the checkpoint
   * there, so any sign of a real node is refused.
   */
  public static HostRoot claim(Path folder, SimulatedMachine machine) throws IOException {
    Path root = Files.exists(folder) ? folder.toRealPath() : folder.toAbsolutePath().normalize();
    if (root.getParent() == null) {
      throw refusal(folder, "it is this machine's own root");
    }
    for (String name : SOCKETS) {
      if (mayAnswer(root.resolve(name))) {
        throw refusal(folder, "a kubelet answers at " + root.resolve(name));
      }
    }
    if (Files.exists(root.resolve(CHECKPOINT), NOFOLLOW_LINKS)) {
      throw refusal(folder, "it holds a kubelet's record of its pods, " + root.resolve(CHECKPOINT));
    }
    for (String name : SimulatedHost.deviceNodes(machine)) {
      Path node = root.resolve("dev").resolve(name);
      if (Files.exists(node, NOFOLLOW_LINKS) && !Files.isRegularFile(node, NOFOLLOW_LINKS)) {
        throw refusal(folder, node + " may be a real device");
      }
    }
    return new HostRoot(Files.createDirectories(root), false);
  }

  /** Only a missing file or a refused connection proves that nobody listens. */
  private static boolean mayAnswer(Path socket) throws IOException {
    if (Files.notExists(socket)) {
      return false;
    }
    try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      channel.configureBlocking(false);
      channel.connect(UnixDomainSocketAddress.of(socket));
      return true;
    } catch (ConnectException nobodyListens) {
      return false;
    } catch (IOException e) {
      throw new IOException(
          "Cannot tell whether a kubelet answers at %s: %s. Give --host-root an empty folder."
              .formatted(socket, e.getMessage()),
          e);
    }
  }

  private static IOException refusal(Path folder, String reason) {
    return new IOException(
        "--host-root=" + folder + " is refused: " + reason + ". Name an empty folder.");
  }

  /** Deletes a temporary root. In a fixed one, deletes only the stand-in kubelet's own files. */
  @Override
  public void close() throws IOException {
    if (temporary) {
      try (Stream<Path> files = Files.walk(path)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
      return;
    }
    Files.deleteIfExists(path.resolve(CHECKPOINT));
    for (String name : SOCKETS) {
      Files.deleteIfExists(path.resolve(name));
    }
  }
}

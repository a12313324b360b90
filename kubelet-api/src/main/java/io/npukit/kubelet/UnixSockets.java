package io.npukit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Questions about Unix sockets that need no gRPC. */
final class UnixSockets {
  /** Linux allows 107 bytes, and the JDK one less. */
  private static final int LONGEST_PATH = 106;

  private UnixSockets() {}

  static void checkLength(Path socket) {
    int length = socket.toString().getBytes(UTF_8).length;
    if (length > LONGEST_PATH) {
      throw new IllegalArgumentException(
          ("The socket path %s has %d bytes, but Linux allows 107 and Java %d. Reach its folder by"
                  + " a shorter path, such as a symbolic link.")
              .formatted(Text.quote(socket.toString()), length, LONGEST_PATH));
    }
  }

  /**
   * Returns whether a process accepts connections there. Never blocks.
   *
   * @throws IOException if that cannot be told, as when permission is denied or the queue is full
   */
  static boolean hasListener(Path socket) throws IOException {
    try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      probe.configureBlocking(false);
      probe.connect(UnixDomainSocketAddress.of(socket));
      return true;
    } catch (ConnectException refused) {
      return false;
    } catch (IOException e) {
      if (isGone(socket)) {
        return false;
      }
      throw e;
    }
  }

  private static boolean isGone(Path file) throws IOException {
    try {
      Files.readAttributes(file, BasicFileAttributes.class);
      return false;
    } catch (NoSuchFileException e) {
      return true;
    }
  }
}

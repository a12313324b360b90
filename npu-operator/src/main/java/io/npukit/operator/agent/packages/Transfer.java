package io.npukit.operator.agent.packages;

import io.npukit.command.flags.UserText;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Room;
import io.npukit.operator.host.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;

/** One attempt to make a private, verified copy of a package. */
final class Transfer {
  private static final Duration DEADLINE = Duration.ofHours(2);

  private final HostTree files;
  private final Source source;
  private final long limit;
  private volatile boolean cancelled;

  Transfer(HostTree files, Source source, long limit) {
    this.files = files;
    this.source = source;
    this.limit = limit;
  }

  /** Returns the host path that a package is copied from; empty for a URL. */
  static Optional<String> fileOf(Source source) {
    if (!source.url().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        source.hostPath().isEmpty() ? Names.INCOMING + "/" + source.sha256() : source.hostPath());
  }

  static BlockedException tooLarge(String origin, long limit) {
    return new BlockedException(
        "PackageTooLarge",
        "%s is larger than %d bytes. Check that it is the package.".formatted(origin, limit));
  }

  void cancel() {
    cancelled = true;
  }

  /** Copies to a draft, and gives that the target's name only if its checksum is right. */
  void copyTo(String target) throws IOException {
    String draft = target + "." + UUID.randomUUID();
    try {
      String found = copy(files.resolve(draft));
      if (!found.equals(source.sha256())) {
        throw new BlockedException(
            "ChecksumMismatch",
            "%s has the SHA-256 %s, not %s. Correct the package or its sha256."
                .formatted(origin(), found, source.sha256()));
      }
      files.rename(draft, target);
    } finally {
      files.delete(draft);
    }
  }

  private String copy(Path draft) throws IOException {
    MessageDigest digest = Sha256.start();
    long start = System.nanoTime();
    Download.Body body = open();
    try (InputStream content = body.content();
        FileChannel copy =
            FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      OutputStream output = Channels.newOutputStream(copy);
      byte[] piece = new byte[1 << 18];
      for (int length = read(content, piece); length >= 0; length = read(content, piece)) {
        if (copy.position() + length > limit) {
          throw tooLarge(origin(), limit);
        } else if (cancelled) {
          throw new BlockedException("DownloadFailed", origin() + " is no longer wanted.");
        } else if (System.nanoTime() - start > DEADLINE.toNanos()) {
          throw new BlockedException(
              "DownloadFailed",
              "%s did not arrive within %d hours. Put it closer to the node."
                  .formatted(origin(), DEADLINE.toHours()));
        } else if (Room.at(draft) < length) {
          throw new BlockedException(
              "NoDiskSpace",
              "There is no room for a package in "
                  + Names.AGENT_FOLDER
                  + ", above the kubelet's threshold for evictions. Free some.");
        }
        digest.update(piece, 0, length);
        output.write(piece, 0, length);
      }
      if (copy.position() < body.length()) {
        throw Download.failed(source.url(), "the server sent less than it had announced");
      }
      copy.force(true);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private int read(InputStream content, byte[] piece) throws IOException {
    try {
      return content.read(piece);
    } catch (IOException e) {
      throw source.url().isEmpty() ? e : Download.failed(source.url(), e);
    }
  }

  private Download.Body open() throws IOException {
    Optional<String> hostPath = fileOf(source);
    if (hostPath.isEmpty()) {
      return Download.open(source.url(), limit);
    }
    Path file = files.resolve(hostPath.get());
    if (!Files.isRegularFile(file)) {
      throw new BlockedException(
          "PackageMissing",
          source.hostPath().isEmpty()
              ? origin() + " has not reached the node. See to its fetch pod."
              : "The host has no file " + origin() + ". Put the package there.");
    } else if (Files.size(file) > limit) {
      throw tooLarge(origin(), limit);
    }
    return new Download.Body(Files.newInputStream(file), -1);
  }

  private String origin() {
    if (!source.url().isEmpty()) {
      return Download.show(source.url());
    }
    return source.hostPath().isEmpty()
        ? "The package of image " + UserText.show(source.image())
        : UserText.show(source.hostPath());
  }
}

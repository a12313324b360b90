package io.npukit.crypto.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.util.List;

/** Recognises what the vendor's importer wrote. Its format is closed, so nothing here reads it. */
final class VendorFiles {
  /** Stands between the ciphertext and its checksum, near the end of a file. */
  private static final String SEPARATOR = "</=--*^^||^^--*=/>";

  private static final int TAIL = 128;

  private VendorFiles() {}

  static List<Path> paths(Path hostRoot) {
    Path folder = hostRoot.resolve("etc/mindx-dl/device-plugin");
    return List.of(folder.resolve(".config/config6"), folder.resolve(".config6"));
  }

  static boolean hasVendorName(Path file) {
    return file.endsWith("config6") || file.endsWith(".config6");
  }

  static boolean isEncrypted(byte[] bytes) {
    int length = Math.min(bytes.length, TAIL);
    return new String(bytes, bytes.length - length, length, ISO_8859_1).contains(SEPARATOR);
  }

  static KubeConfigException refusal(String subject) {
    return new KubeConfigException(
        KubeConfigException.Kind.VENDOR_FORMAT,
        subject
            + " was encrypted by the vendor's importer, whose format is closed."
            + " Import the original KubeConfig again with npukit's cert-importer.");
  }
}
